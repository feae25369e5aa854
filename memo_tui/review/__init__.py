"""This package is the one inbox, for proposals and outside changes."""
