"""Text in, suggestion out."""
