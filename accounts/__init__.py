"""People, campaigns and their seats."""
