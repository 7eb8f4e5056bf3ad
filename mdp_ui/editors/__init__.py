"""The editors of the build page."""
