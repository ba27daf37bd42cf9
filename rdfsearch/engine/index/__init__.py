"""The index: all that a search needs of a dataset, made from its graph and saved as a build."""
