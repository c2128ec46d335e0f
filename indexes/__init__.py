"""Storage: SQLite, and Chroma for vectors."""
