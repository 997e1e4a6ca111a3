"""Tests of encounters. The worker imports this package without Django, so it stays empty."""
