"""Inline GPT-2 completions, plain or biased."""
