"""Deciding what a prompt asks for."""
