"""Corpus in, adapter out."""
