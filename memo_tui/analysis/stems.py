"""This module stems English words, for searching and for comparing memories."""

from functools import lru_cache

from Stemmer import Stemmer

from memo_tui.analysis.word_lists import groups

LONGEST_WORD = 64
BASE_FORMS = {form: base for base, *forms in groups("stems_irregular") for form in forms}
OWN_STEMS = {form: forms[0] for forms in groups("stems_kept_apart") for form in forms}


@lru_cache(maxsize=1024)  # a search asks several times for each word
def stem(word: str) -> str:
    """Return the stem of a folded word."""
    if not (word.isascii() and word.isalpha()):
        return word[:LONGEST_WORD]
    if word in OWN_STEMS:
        return OWN_STEMS[word]
    # A stemmer is not safe to share between threads, and costs next to nothing to make.
    return str(Stemmer("english", 0).stemWord(BASE_FORMS.get(word, word[:LONGEST_WORD])))
