"""The JSON API for libraries."""
