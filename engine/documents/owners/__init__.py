"""Who holds which code, and the bus factor."""
