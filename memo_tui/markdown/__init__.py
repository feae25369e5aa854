"""This package reads Markdown as blocks with exact spans, and makes splices that change one block.

It knows no store.
"""
