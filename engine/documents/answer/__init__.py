"""A cited answer to one question."""
