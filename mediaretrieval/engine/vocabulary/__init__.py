"""Everyday words with their SigLIP vectors, which say what a picture shows by zero-shot classification."""

from mediaretrieval.engine.vocabulary.labels import Label, load, prompt

__all__ = ["Label", "load", "prompt"]
