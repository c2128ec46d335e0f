"""Finding out what works on this machine, and fetching models when the user asks."""
