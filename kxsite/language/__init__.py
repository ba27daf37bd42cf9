"""Words and the keyword index, shared by every kind of search."""
