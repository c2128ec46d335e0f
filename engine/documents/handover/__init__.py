"""The document that passes one person's knowledge on."""
