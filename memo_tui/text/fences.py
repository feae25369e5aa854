"""This module recognises the marks that open a block of code in Markdown."""

import re

# Group 1 is the run of marks. A line with more backticks after them is inline code.
FENCE = re.compile(r"[ \t]*(`{3,}+(?=[^`]*$)|~{3,})")
