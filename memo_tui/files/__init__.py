"""Reading files and planning changes to them. Nothing here writes."""
