"""What the library delegates to: the rules that span sources, storage and recall."""
