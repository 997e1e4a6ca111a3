"""The web side of Cerberus."""
