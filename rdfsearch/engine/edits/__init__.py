"""Curators' edits laid over the files' statements, so that they outlive new versions of the files."""
