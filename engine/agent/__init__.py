"""The repository agent, its tools and its sandbox."""
