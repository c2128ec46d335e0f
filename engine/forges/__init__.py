"""What hosting services write into history, and the addresses of their pages."""
