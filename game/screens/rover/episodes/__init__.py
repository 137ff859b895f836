"""The Episodes view."""
