"""What surrounds a step: the router, the address, and the work that a reader has made."""
