"""The experiments that the lessons run on a setting."""
