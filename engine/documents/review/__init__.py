"""A review of the current branch and its uncommitted work."""
