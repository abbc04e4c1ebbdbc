"""Conversation in, short prompt out."""
