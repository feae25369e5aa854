"""This package holds the text helpers that every layer shares: safe display, and the sense that a heading
gives an entry.
"""
