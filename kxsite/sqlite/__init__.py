"""The embedded database: KX's backend for SQLite, and waiting for its one write lock."""
