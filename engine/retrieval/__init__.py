"""Search, cited answers and research."""
