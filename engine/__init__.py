"""Everything repotell does, with no knowledge of Qt or the terminal."""
