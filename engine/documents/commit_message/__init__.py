"""A message for what is staged."""
