"""The window and the command line: thin callers of the engine."""
