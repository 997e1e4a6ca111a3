"""Renders what a seat may see: the table's parts, the chronicle, Relive, summaries and exports."""
