"""Commits, people, releases, and what a message means."""
