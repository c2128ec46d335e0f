"""Search in code and commits."""
