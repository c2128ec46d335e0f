"""Who holds which lines, and what that means for a team."""
