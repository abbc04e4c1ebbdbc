"""The Flask app: API, guards and start page."""
