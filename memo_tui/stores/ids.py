"""Derive ids for entries whose store has none."""

import hashlib
from collections import Counter
from collections.abc import Sequence

_LETTERS = "abcdefghjkmnpqrstuvwxyz"
_SYMBOLS = _LETTERS + "23456789"
LENGTH = 8  # about 6e11 ids: two of 100,000 entries share one less than once in a hundred stores


def derive_ids(scope: str, texts: Sequence[str]) -> list[str]:
    """Return an id for each text.

    Twins' ids depend on their number, so forgetting one never hands its id on.
    """
    totals = Counter(texts)
    seen: Counter[str] = Counter()
    ids = []
    for text in texts:
        seen[text] += 1
        ids.append(_short(f"{scope}\0{text}\0{seen[text]}/{totals[text]}"))
    return ids


def _short(key: str) -> str:
    number = int.from_bytes(hashlib.blake2b(key.encode(errors="surrogatepass"), digest_size=8).digest())
    number, first = divmod(number, len(_LETTERS))
    symbols = [_LETTERS[first]]
    for _ in range(LENGTH - 1):
        number, digit = divmod(number, len(_SYMBOLS))
        symbols.append(_SYMBOLS[digit])
    return "".join(symbols)
