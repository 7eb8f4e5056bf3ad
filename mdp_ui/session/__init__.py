"""What a visitor has: the address, the work that they have made, and their place in a lecture."""
