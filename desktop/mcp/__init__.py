"""The reading commands, served to editors over the Model Context Protocol."""
