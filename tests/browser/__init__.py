"""Tests that drive Chromium with the real extension."""
