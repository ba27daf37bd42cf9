"""The sample dataset: 100 animals, how their questions are asked, and which drawing shows what."""
