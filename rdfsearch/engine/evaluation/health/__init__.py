"""How well a dataset can be searched by its features, and what would improve it."""
