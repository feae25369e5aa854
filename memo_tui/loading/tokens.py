"""An estimate of tokens that needs no tokenizer. docs/loading.md has the method and its error."""

import re

# Each match counts as one token, as in the byte-pair tokenizers of today's models.
_PIECE = re.compile(
    r"[A-Z]?[a-z]{1,9}|[A-Z]{1,4}|[0-9]{1,2}|[!-/:-@\[-`{-~]{1,3}|\n\s*"
    r"|[\u00c0-\u052f]{1,3}"  # accented Latin, Greek and Cyrillic
    r"|\S"  # CJK and all else
)
_SCALES = {"claude": 1.65}


def estimate(text: str, agent: str = "") -> int:
    return round(_PIECE.subn("", text)[1] * _SCALES.get(agent, 1))
