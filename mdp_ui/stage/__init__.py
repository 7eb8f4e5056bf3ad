"""What a step is described with, and the one component that shows it and hears the reader."""
