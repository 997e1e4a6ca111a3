"""The web side of the Cypher System."""
