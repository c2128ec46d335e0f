"""A prompt as words, and the scorer that tells what it asks for."""
