"""What curators do to a dataset's statements and features. Every verb comes down to `history.record`."""
