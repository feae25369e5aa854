"""This package holds pure functions over text: secrets, overlaps, staleness and classification."""
