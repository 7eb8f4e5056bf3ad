"""The lessons. Each declares its steps, and has its prose in the Markdown file beside it."""
