"""What was done in a period: by one person or by all, on any branch."""
