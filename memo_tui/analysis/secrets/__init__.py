"""Detectors for credentials and personal records."""
