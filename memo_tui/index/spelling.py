"""This module finds the indexed words that a misspelt one may stand for.

With no dictionary, a right word that no memory holds looks like a typo. So the shorter the word, the fewer
kinds of slip are believed: `tets` becomes `test`, but `shoe` does not become `show`.
"""

import sqlite3

SHORTEST = 4
_ANY_SLIP_FROM = 6
_TWO_SLIPS_FROM = 8
_ALPHABET = "abcdefghijklmnopqrstuvwxyz"
_KEY_ROWS = "qwertyuiop asdfghjkl zxcvbnm"
_VOWELS = "aeiouy"
LAST_CHARACTER = "\U0010ffff"


def letters_of(word: str) -> int:
    """A bit for each letter that occurs."""
    bits = 0
    for letter in word:
        bits |= 1 << ord(letter) % 31
    return bits


def repairs(connection: sqlite3.Connection, word: str) -> list[tuple[float, str, str]]:
    """(cost, word, stem) for each believable repair, the likeliest first."""
    if len(word) < SHORTEST or not word.isalpha():
        return []
    near = _near_words(connection, word)
    found = [(cost, other, stem) for other, stem in near if (cost := _one_slip(word, other))]
    if not found and len(word) >= _TWO_SLIPS_FROM:
        found = _two_slips(word, near)
    return sorted(found)


def _near_words(connection: sqlite3.Connection, word: str) -> list[tuple[str, str]]:
    """Words of about the same length and letters. A slip in the first letter must be the only one."""
    letters = letters_of(word)
    slips = 2 if len(word) >= _TWO_SLIPS_FROM else 1
    foreign = "(letters & ?1)"
    for _ in range(slips):  # each may bring one letter, and x & (x - 1) drops a bit
        foreign = f"({foreign} & ({foreign} - 1))"
    rows = connection.execute(
        f"SELECT word, stem, letters FROM words WHERE NOT {foreign} AND word BETWEEN ?2 AND ?3 "
        "AND length(word) BETWEEN ?4 AND ?5",
        (~letters, word[0], word[0] + LAST_CHARACTER, len(word) - slips, len(word) + slips),
    )
    near = [(other, stem) for other, stem, its in rows if (letters & ~its).bit_count() <= slips]
    others = [word[1] + word[0] + word[2:]]
    if len(word) >= _ANY_SLIP_FROM:
        others += [word[1:], *(letter + word for letter in _ALPHABET)]
        others += [letter + word[1:] for letter in _ALPHABET if _are_alike(letter, word[0])]
    query = f"SELECT word, stem FROM words WHERE word IN ({','.join('?' * len(others))})"
    return near + connection.execute(query, others).fetchall()


def _one_slip(typed: str, word: str) -> float | None:
    at = 0
    while at < len(typed) and typed[at] == word[at : at + 1]:
        at += 1
    wrong, right = typed[at:], word[at:]
    if wrong == right:
        return None
    if len(wrong) > 1 and wrong[1] + wrong[0] + wrong[2:] == right:
        return 0.6
    if wrong == right[1:]:  # a letter left out
        doubled = typed[at - 1 : at] == right[0]
        return 0.6 if doubled else 0.8 if len(typed) > SHORTEST else None
    if wrong[1:] == right:  # a letter too many
        doubled = typed[at - 1 : at] == wrong[0] and len(typed) > SHORTEST
        return 0.6 if doubled else 1 if len(typed) >= _ANY_SLIP_FROM else None
    if wrong[1:] == right[1:] and len(typed) > SHORTEST:
        return 0.9 if _are_alike(wrong[0], right[0]) else 1.1 if len(typed) > _ANY_SLIP_FROM else None
    return None


def _are_alike(one: str, other: str) -> bool:
    """Neighbours on the keyboard, or letters for much the same sound."""
    groups = (_VOWELS, "ckq", "csz", "gj")
    return (
        one + other in _KEY_ROWS or other + one in _KEY_ROWS or any(one in g and other in g for g in groups)
    )


def _two_slips(typed: str, near: list[tuple[str, str]]) -> list[tuple[float, str, str]]:
    # Two slips that change more than two or three letters in all mostly make another word. Most candidates
    # end here, which spares a look-up the import of rapidfuzz.
    most = 3 if len(typed) > _TWO_SLIPS_FROM else 2
    near = [
        (word, stem)
        for word, stem in near
        if word[0] == typed[0]
        and len(word) >= _TWO_SLIPS_FROM - 1
        and (_changed_letters(typed, word) <= most or _consonants(typed) == _consonants(word))
    ]
    if not near:
        return []
    from rapidfuzz.distance import OSA

    return [(2, word, stem) for word, stem in near if 0 < OSA.distance(typed, word, score_cutoff=2) <= 2]


def _changed_letters(one: str, other: str) -> int:
    return sum(abs(one.count(letter) - other.count(letter)) for letter in set(one + other))


def _consonants(word: str) -> list[str]:
    return [letter for letter in word if letter not in _VOWELS]
