"""Everything between the solver and the pages. docs/architecture.md has the layers."""
