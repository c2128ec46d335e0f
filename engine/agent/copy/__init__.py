"""The scratch copy of a working tree, and what has changed in it."""
