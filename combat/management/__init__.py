"""The commands of `ticktable`, and their base classes."""
