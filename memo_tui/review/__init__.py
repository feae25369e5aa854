"""The inbox of proposals and outside changes."""
