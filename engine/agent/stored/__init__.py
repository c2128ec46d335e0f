"""Runs on disk: recording them, and applying them to the repository."""
