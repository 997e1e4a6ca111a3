"""Cerberus combat. Rule numbers such as C11 are those of docs/cerberus.md."""
