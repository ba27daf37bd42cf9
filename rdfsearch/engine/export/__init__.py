"""A graph, or part of one, as RDF; a catalogue's entities as a table."""
