"""What repotell checks for itself before it calls a run done."""
