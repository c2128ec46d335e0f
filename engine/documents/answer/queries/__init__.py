"""Questions about the history and the project, read into a typed query that code computes."""
