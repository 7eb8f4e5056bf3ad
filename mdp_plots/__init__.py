"""Plotly figures of models and results: boards, number lines, graphs and charts.

A figure is a plain dictionary, which is far quicker to make than a `plotly.graph_objects.Figure`.
Its sizes are relative and its colours follow a theme (see `scene.Figure`), and
`resolving.for_plotly` turns it into one that Plotly accepts. The package needs only `mdp_core`.
"""
