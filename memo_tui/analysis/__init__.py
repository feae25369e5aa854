"""Pure functions over text: secrets, overlaps, staleness and classification."""
