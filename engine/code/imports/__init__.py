"""Import resolution, one module a language family."""
