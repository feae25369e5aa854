"""This package compares passages: which say the same, which contradict, and which are on one subject."""
