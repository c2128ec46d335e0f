"""Working with the model: what it is told, what it may reply, and the loop."""
