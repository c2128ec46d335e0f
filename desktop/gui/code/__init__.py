"""Code and diffs."""
