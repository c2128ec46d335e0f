"""Conversations, and what each message leads to."""
