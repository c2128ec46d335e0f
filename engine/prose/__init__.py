"""Asking the model for words, and checking them."""
