"""Which paths, links, line anchors and symbols of a Markdown file no longer exist."""
