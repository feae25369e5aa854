"""Finding the indexed word that a misspelt one stands for."""


def letters_of(word: str) -> int:
    """A bit for each letter that occurs."""
    bits = 0
    for letter in word:
        bits |= 1 << ord(letter) % 31
    return bits
