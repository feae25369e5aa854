"""Detectors for memories that repeat or contradict each other."""
