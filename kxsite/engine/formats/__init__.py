"""Readers and writers of the files that both apps take and give."""
