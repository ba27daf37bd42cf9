"""A graph, or part of one, as RDF; an index's entities as a table."""
