"""What one commit, pull request, file, folder, definition or line is, and how it came to be."""
