"""A whole site in one file. Whatever the site runs on, the file holds a SQLite database."""
