"""The description of a branch, as a pull request."""
