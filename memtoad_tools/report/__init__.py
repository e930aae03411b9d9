"""The diary as one HTML page."""
