"""The page around a step: its title, sidebar, prose and closing."""
