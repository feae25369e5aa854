"""This package detects credentials and personal records."""
