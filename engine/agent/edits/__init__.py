"""Short paths for ordinary edits: code finds the place, and the model, if one is needed, writes only that."""
