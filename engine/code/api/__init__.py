"""What each language exposes to its users, and which changes to it break them."""
