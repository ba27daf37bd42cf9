"""A graph as arrays, and what its nodes are called."""
