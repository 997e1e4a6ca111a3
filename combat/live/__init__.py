"""Live play: carrying out presses, writing the journal, and pushing to sockets."""
