"""Running commands on the scratch copy, in a sandbox."""
