"""This package finds memories that repeat or contradict each other."""
