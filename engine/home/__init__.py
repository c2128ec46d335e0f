"""repotell's own folder: its files, the settings and the repositories that it knows."""
