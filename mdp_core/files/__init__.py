"""Reading and writing maps and transition tables, as people really save them."""
