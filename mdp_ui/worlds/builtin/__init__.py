"""The worlds that come with the course."""
