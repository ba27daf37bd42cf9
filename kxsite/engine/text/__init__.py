"""Words, WordNet, query syntax, the keyword index and fusion, shared by every kind of search."""
