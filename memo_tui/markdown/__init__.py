"""Markdown text as blocks with exact spans, and splices that change one block. It knows no store."""
