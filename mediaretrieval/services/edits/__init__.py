"""What a curator does to items, tags and clusters. Each function is one step of history, and can be undone."""
