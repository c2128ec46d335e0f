"""What every pane is built from."""
