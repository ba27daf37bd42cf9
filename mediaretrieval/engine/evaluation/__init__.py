"""The retrieval measures of the SANB paper, for each method on a judged library."""
