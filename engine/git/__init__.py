"""Reading a repository through the git program."""
