"""Tokens in, next-token scores out."""
