"""Import and export. `formats` reads and writes files, and the rest saves what they hold."""
