"""A cited report from several rounds of search."""
