"""What source files define, import and call."""
