"""What the pages share: routing, settings, worlds, pictures and words."""
