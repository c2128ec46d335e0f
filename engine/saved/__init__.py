"""The user's saved documents, and their versions."""
