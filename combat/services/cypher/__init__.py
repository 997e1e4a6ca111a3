"""Cypher System combat. Rule numbers such as Y8 are those of docs/cypher.md."""
