"""What curators do to a dataset's statements and features. Every edit comes down to `history.record`."""
