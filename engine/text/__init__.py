"""Text as such: Markdown, templates, sentences, secrets and what a path is for."""
