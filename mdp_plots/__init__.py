"""Plotly figures, written as plain dictionaries because those cost almost nothing to make."""
