"""From saved files, addresses and bookmarks to the pages of a library."""
