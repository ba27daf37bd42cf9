"""The JSON API for datasets."""
