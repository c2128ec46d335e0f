"""Models, settings and the index."""
