"""Ranked search over RDF datasets."""
