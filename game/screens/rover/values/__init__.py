"""The Values view."""
