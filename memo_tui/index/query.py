"""This module turns what was typed into terms: each word with its possible stems and its weight."""

import math
import re
from collections.abc import Callable

from memo_tui.analysis import word_lists
from memo_tui.analysis.stems import OWN_STEMS, stem
from memo_tui.index import spelling
from memo_tui.index.periods import Period, find_period
from memo_tui.index.records import date_mark
from memo_tui.index.scope import MOST_ROWS, Postings, Scope, any_of
from memo_tui.index.words import fold, is_unspaced, parts, written_words

MOST_TERMS = 40
SHORTEST_PREFIX = 3  # below it, a prefix fits too many words to rank them all
SURELY_REPAIRED = 8  # letters; a shorter word that is in no entry may be right
_MOST_STEMS = 400
_FEW_STEMS = 40
_FEW_ROWS = 400
_LONGEST_COMPOUND = 20
RARITY_MATTERS = 0.8  # below 1, since a question's rarest word is often not its subject
CHARACTER = 0.2  # the weight of one character of a script without spaces

# How well a stem stands for a word, where its own stem is 1.
COMPLETED = 0.85  # the word is in no entry, and is the start of this one
REPAIRED = 0.8
SYNONYM = 0.6
RELATED = 0.45  # one is the start of the other

_QUOTES = str.maketrans("“”„«»「」", '"""""""')
_ASKING = ("what", "which")
_AROUND_A_PERIOD = (
    "since early late mid around work worked working change changed saved memories entries project"
)
_ASKING_ABOUT_A_PERIOD = frozenset(_AROUND_A_PERIOD.split())


class Term:
    """One word of the query, or the period that it names."""

    def __init__(self, word: str, *, need: float = 1.0, weight: float = 1.0, joined: bool = False) -> None:
        self.word = word
        self.stem = stem(word)
        self.need = need  # how much an entry that lacks it is missing
        self.weight = weight  # times its rarity, once it is looked up
        self.joined = joined  # part of an identifier or a path
        self.is_character = False  # of a pair that the query has too
        self.stems = {self.stem: 1.0}
        self.postings: list[tuple[Postings, float]] = []

    @property
    def is_found(self) -> bool:
        return any(postings.rows for postings, _ in self.postings)

    @property
    def is_uncut(self) -> bool:
        """Whether no limit cut its stems or its postings short."""
        lengths = [len(postings.rows) for postings, _ in self.postings]
        return len(self.stems) < _MOST_STEMS and MOST_ROWS not in lengths and _FEW_ROWS not in lengths


class Query:
    def __init__(self, text: str, scope: Scope, is_word: Callable[[str], bool] | None = None) -> None:
        """`is_word` vouches for a spelling, where there is a dictionary to ask."""
        self.text = " ".join(text.translate(_QUOTES).split())
        self.folded = fold(self.text)
        self.words = [word.casefold() for word in written_words(self.text)]
        self.sequence = " ".join(map(stem, self.words))
        pieces = self.text.split('"')
        quoted = (" ".join(stem(word.casefold()) for word in written_words(p)) for p in pieces[1:-1:2])
        self.phrases = list(filter(None, quoted))
        self.repairs: dict[str, str] = {}
        self.split_stems: list[str] = []  # two stems each, which stand for one word
        self._quoted = {word.casefold() for piece in pieces[1:-1:2] for word in written_words(piece)}
        self._scope = scope
        self._is_word = is_word
        self._unfinished = self.words[-1] if self.words and text[-1].isalnum() else None

        self.period = None if self.phrases else find_period(self.folded)
        self.when: Term | None = None
        self.when_words: list[str] = []  # stems that name the period in an entry's text
        self.terms = self._terms(self._without(self.period))[:MOST_TERMS]
        for term in self.terms:
            self._look_up(term)
            self._split(term)
        self._join_neighbours()
        for term in list(self.terms):
            if not (term.is_found or is_unspaced(term.word)):
                self._explain(term)
        self._weigh_pairs()
        if self.period:
            self._look_up_period(self.period)
        everything = [*self.terms, *filter(None, [self.when])]
        if not any(term.need for term in everything):
            for term in everything:
                term.need = 1
        self._add_characters()
        for term in [*self.terms, *filter(None, [self.when])]:
            term.weight *= self._rarity(term)

    @property
    def corrected(self) -> str | None:
        if not self.repairs:
            return None
        return re.sub(r"[^\W_]+", lambda word: self.repairs.get(fold(word[0]), word[0]), self.text)

    @property
    def is_keywords(self) -> bool:
        """Whether it is a few words of substance, and no sentence."""
        return len(self.words) <= len(self.terms)

    @property
    def telling(self) -> str:
        """The stems that earn credit word for word: all, or of `what is my name` just `my name`."""
        if len(self.terms) == 1 and self.words[-2:] == ["my", self.terms[0].word]:
            return f"my {self.terms[0].stem}"
        return self.sequence

    @property
    def period_as_typed(self) -> str:
        return self.folded[self.period.start : self.period.end] if self.period else ""

    def _without(self, period: Period | None) -> str:
        if period is None:
            return self.text
        text = self.text if self.text.isascii() else self.folded
        return f"{text[: period.start]} {text[period.end :]}"

    def _terms(self, text: str) -> list[Term]:
        terms: dict[str, Term] = {}
        minor: dict[str, Term] = {}
        framing = (
            word_lists.words("search_framing") | _ASKING_ABOUT_A_PERIOD
            if self.period
            else word_lists.words("search_framing")
        )
        before = ""
        chunks = text.split()
        for chunk, after in zip(chunks, [*chunks[1:], ""], strict=False):
            words = [part for word in written_words(chunk) for part in self._whole_or_parts(word)]
            joined = (
                sum(not is_unspaced(word) for word in words) > 1 and "'" not in chunk and "’" not in chunk
            )
            # Capitals make a name of a stop word: IT, US, WHO.
            named = chunk.isupper() and len(chunk) > 1 and not text.isupper()
            for word in words:
                term = Term(word, joined=joined)
                if is_unspaced(word):
                    from memo_tui.index.scripts import is_grammar, weight_of

                    term.joined, term.weight = False, weight_of(word)
                    if is_grammar(word):
                        minor.setdefault(term.stem, term)
                        continue
                elif word in word_lists.words("search_stop_words") and not named:
                    minor.setdefault(term.stem, term)
                    continue
                elif not joined and not framing.isdisjoint((word, term.stem)):
                    term.need, term.weight = 0, 0.5
                elif (
                    before in _ASKING
                    and word != self.words[-1]
                    and after.lower() in word_lists.words("search_stop_words")
                ):
                    term.need = 0.3  # "which car": the answer names a car, and need not say "car"
                terms.setdefault(term.stem, term)
            before = words[-1] if words else ""
        if terms or self.period:
            return list(terms.values())
        return list(minor.values())[-4:]

    def _whole_or_parts(self, written: str) -> list[str]:
        word = written.casefold()
        inner = [] if is_unspaced(word) or word[-1] in "+#" else parts(written)
        if len(inner) < 2 or self._scope.holds(f'"{stem(word)}"*'):
            return [word]
        whole = any(self._scope.holds(any_of([found[2]])) for found in self._repairs(word))
        return [word] if whole or min(map(len, inner)) < 2 else inner

    def _look_up(self, term: Term) -> None:
        scope, word = self._scope, term.word
        exact = scope.postings(any_of([term.stem]))
        term.postings.append((exact, 1.0))
        if word in self._quoted or is_unspaced(word):
            return
        groups = (
            group for group in word_lists.groups("search_synonyms") if word in group or term.stem in group
        )
        self._add(term, [stem(other) for group in groups for other in group], SYNONYM)
        unfinished = word == self._unfinished
        if len(word) < SHORTEST_PREFIX:
            if unfinished and len(self.terms) > 1 and not term.joined:
                term.need = float(bool(exact.rows))
            if unfinished and len(exact.rows) < _FEW_ROWS:
                self._add(term, scope.stems_starting(word, _FEW_STEMS), RELATED, most=_FEW_ROWS)
            return
        if exact.total > MOST_ROWS:
            return
        if not word.isascii() and len(word) > SHORTEST_PREFIX:
            self._add(term, self._other_endings(word), SYNONYM)
        if not exact.rows and term.need:
            self._add(term, scope.stems_starting(word, _MOST_STEMS), COMPLETED, start=word)
        elif unfinished or len(word) > SHORTEST_PREFIX:
            self._add(term, scope.stems_starting(word, _MOST_STEMS), RELATED, start=word)
        if not term.is_found and len(word) >= SURELY_REPAIRED and scope.stems_of([word[:-1]]):
            return  # one letter too many is a slip, and is repaired as one
        if word.isalpha() and len(term.stem) >= 5 and word not in OWN_STEMS:
            shorter = [word[:length] for length in range(max(5, len(word) - 4), len(word))]
            self._add(term, scope.stems_starting(term.stem, _FEW_STEMS) + scope.stems_of(shorter), RELATED)

    def _other_endings(self, word: str) -> list[str]:
        """No stemmer reads other alphabets, so words that differ only in a short ending count as one."""
        root = word[: -2 if len(word) > 5 else -1]
        return [one for one in self._scope.stems_starting(root, _MOST_STEMS) if len(one) <= len(root) + 3]

    def _add(
        self,
        term: Term,
        stems: list[str],
        strength: float,
        *,
        start: str | None = None,
        most: int = MOST_ROWS,
    ) -> None:
        stems = [one for one in dict.fromkeys(stems) if one not in term.stems]
        term.stems.update(dict.fromkeys(stems, strength))
        expression = any_of(stems)
        if start and len(stems) > _FEW_STEMS // 4:
            others = any_of(one for one in stems if not one.startswith(start))
            expression = " OR ".join(filter(None, [f'"{start}"*', others]))
        term.postings.append((self._scope.postings(expression, most, counted=False), strength))

    def _join_neighbours(self) -> None:
        """`web socket` finds `websocket`, and `rolled back` finds `rollback`."""
        by_word = {term.word: term for term in self.terms}
        for first, second in list(zip(self.words, self.words[1:], strict=False))[:MOST_TERMS]:
            if stems := self._scope.stems_of([first + second, stem(first) + second]):
                for term in filter(None, (by_word.get(first), by_word.get(second))):
                    self._add(term, stems, COMPLETED)
                    if not term.need:  # `time` only frames a question, but `time out` is its subject
                        term.need = term.weight = 1

    def _split(self, term: Term) -> None:
        """`oncall` finds `on-call`, and `rollback` finds `rolled back`."""
        word = term.word
        held = term.postings[0][0].total
        if word in self._quoted or held > _FEW_ROWS or len(word) > _LONGEST_COMPOUND or not word.isalpha():
            return
        halves = [(word[:at], word[at:]) for at in range(2, len(word) - 1) if len(word) > 4]
        pairs = [f"{stem(first)} {stem(second)}" for first, second in halves]
        if self._scope.holds(any_of(pairs)):
            pairs = [pair for pair in pairs if self._scope.holds(any_of([pair]))]
            self.split_stems += pairs
            self._add(term, pairs, SYNONYM if held else COMPLETED)

    def _weigh_pairs(self) -> None:
        if pairs := [term for term in self.terms if is_unspaced(term.word)]:
            from memo_tui.index.scripts import needs

            by_pair = needs({term.word: term.is_found for term in pairs})
            for term in pairs:
                term.need = by_pair[term.word]

    def _add_characters(self) -> None:
        """In a script without spaces, one character of a pair often has much of its meaning."""
        words = [term.word for term in self.terms]
        for character in dict.fromkeys("".join(word for word in words if is_unspaced(word))):
            from memo_tui.index.scripts import is_grammar

            if character not in words and not is_grammar(character) and len(self.terms) < 2 * MOST_TERMS:
                self.terms.append(term := Term(character, need=0, weight=CHARACTER))
                term.is_character = True
                term.postings.append((self._scope.postings(any_of([character]), _FEW_ROWS), 1.0))

    def _explain(self, term: Term) -> None:
        """A word that is in no entry may be half typed, or misspelt."""
        word = term.word
        if (
            word in self._quoted
            or word in OWN_STEMS
            or not term.need
            or (self._is_word and self._is_word(word))
        ):
            return
        if word == self._unfinished and any(
            other.startswith(word)
            for other in word_lists.words("search_stop_words") | word_lists.words("search_framing")
        ):
            term.need = 0
            return
        # The more of a query is understood, the likelier a stray word is right and only new.
        understood = sum(other.is_found and other.need > 0 for other in self.terms)
        found = [
            (cost, -self._scope.postings(any_of([its_stem])).total, other, its_stem)
            for cost, other, its_stem in self._repairs(word)
            if cost <= 1 or understood < 2
        ]
        if found := sorted(one for one in found if one[1]):
            _, _, self.repairs[word], term.stem = found[0]
            self._add(term, [term.stem], REPAIRED)
            if self.repairs[word] in word_lists.words("search_stop_words") and len(self.terms) > 1:
                self.terms.remove(term)

    def _repairs(self, word: str) -> list[tuple[float, str, str]]:
        """Also of the word without its ending, since the entry may have another."""
        bare = [word.removesuffix(ending) for ending in ("s", "ed", "ing") if word.endswith(ending)]
        for form in (word, *(form for form in bare if len(form) > 5)):
            if found := spelling.repairs(self._scope.connection, form):
                return found[:8]
        return []

    def _look_up_period(self, period: Period) -> None:
        words = [word for word in written_words(self.folded[period.start : period.end]) if word != "of"]
        self.when_words = list(map(stem, words))
        self.when = when = Term(" ".join(words))
        when.stems = dict.fromkeys(map(date_mark, period.dates), 1.0)
        said = " AND ".join(f'"{word}"' for word in self.when_words)
        if period.bounded:
            said = f'"{" ".join(self.when_words)}"'
        when.postings = [
            (self._scope.postings(any_of(when.stems)), 1.0),
            (self._scope.postings(said), SYNONYM if period.relative else 1.0),
        ]
        if not when.is_found and any(term.need for term in self.terms):
            when.need = 0.5

    def _rarity(self, term: Term) -> float:
        counts = [postings.total for postings, _ in term.postings]
        count = counts[0] + (sum(counts[1:]) if not counts[0] or term is self.when else 0)
        total = max(self._scope.view.passages, count)
        return math.pow(math.log(1 + (total - count + 0.5) / (count + 0.5)), RARITY_MATTERS)
