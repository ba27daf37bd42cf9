"""What a curator does to items, tags and clusters. Each verb is one step of history, and can be undone."""
