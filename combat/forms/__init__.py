"""From what a page sends to what the gate is asked."""
