"""What makes the algorithms quick and safe. None of it is needed to understand them."""
