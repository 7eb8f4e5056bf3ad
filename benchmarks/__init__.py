"""Each benchmark prints ratios measured within one run. See docs/speed.md."""
