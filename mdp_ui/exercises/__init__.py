"""Questions that are generated from a seed and marked by the solver."""
