"""How secrets are told from other text. `redaction` is the way in."""
