"""This module recognises the marks that open a block in Markdown, and above all a fence of code."""

import re

# Group 1 is the run of marks. A line with more backticks after them is inline code.
FENCE = re.compile(r"[ \t]*(`{3,}+(?=[^`]*$)|~{3,})")
# A text that starts like this is a block of its own, so nothing can go before it on its line.
BLOCK_START = re.compile(r"(?:[-*+>]|#+|\d+[.)]) |```|~~~|\|")
