"""Reading the files that people bring, and writing the ones they take away. No Django, and no database."""
