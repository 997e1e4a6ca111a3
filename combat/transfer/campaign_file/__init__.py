"""A whole campaign as a zip file, for another server or for safe keeping."""
