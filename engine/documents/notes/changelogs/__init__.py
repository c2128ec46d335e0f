"""A project's own changelog: reading it, and adding a release in its manner."""
