"""The work in hand: a branch and its base, what it changes, and who should review that."""
