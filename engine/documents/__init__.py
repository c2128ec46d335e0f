"""Typed facts, worded by the model and rendered by a template."""
