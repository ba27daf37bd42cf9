"""From a description to ranked entities, with reasons."""
