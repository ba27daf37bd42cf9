"""Fetching URLs from permitted addresses only."""
