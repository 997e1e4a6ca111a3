"""Preparing an encounter (who takes part, on what map), and starting it as a fight."""
