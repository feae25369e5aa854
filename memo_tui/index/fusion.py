"""Ranking by words and meaning together.

Words and whole-text vectors choose a few entries. Those are then read closely: each token of the query
looks for its nearest token in the entry.
"""

import math

import numpy as np

from memo_tui.index import lists
from memo_tui.index.models import Vectors, unit
from memo_tui.index.query import SHORTEST_PREFIX, Query
from memo_tui.index.ranking import Match, Ranking
from memo_tui.index.scope import Scope
from memo_tui.index.semantic import TOKENS_READ_CLOSELY, Semantic, gist
from memo_tui.index.space import Places, Space

NEAREST = 100  # by whole-text vectors
READ_CLOSELY = 24
SAMPLED = 400  # entries, to learn which tokens are common

# Choosing: added to the cosine.
FIRST_WORDS, FIRST_PERIOD, FIRST_COMPANY = 0.3, 0.2, 0.15
# Reading closely: added to the mean likeness of the query's tokens.
WORDS, PERIOD, LIFT = 0.085, 0.17, 0.2
BLANDNESS = 0.24  # taken off for being like the store as a whole, which makes an entry near every query
COMPANY = 0.8  # what a token counts for in another entry of the same file and day
SPELT_OUT = 0.7  # the least likeness of an entry that has every word, maybe past the tokens that are read

# An entry that words did not find is shown only when it is this near, in a store of 100 entries.
NEAR = 0.315
NEAR_PER_TENFOLD = 0.05  # chance brings nearer entries as a store grows
NEAR_WITH_A_STRAY_WORD = 0.06  # one shared word makes texts look alike
BEHIND_THE_BEST = 0.3


class Fusion:
    def __init__(self, semantic: Semantic, space: Space) -> None:
        self._semantic = semantic
        self._encoder = semantic.encoder
        self._space = space
        self.is_word = semantic.encoder.is_word

    def fuse(
        self, query: Query, scope: Scope, ranking: Ranking, pool: list[Match], found: list[Match]
    ) -> list[Match]:
        """What words `found` in the pool and what is near in meaning, scored anew."""
        text = query.corrected or query.text
        if not query.terms or len(text) < SHORTEST_PREFIX or not self._encoder.can_read(text):
            return found
        tokens = self._encoder.tokens(text, 64)
        states = self._encoder.states(tokens)
        vector = unit(states.mean(axis=0))
        nearness = self._space.nearness(vector)
        matches = pool + ranking.matches(set(self._nearest(nearness, scope)) - {match.row for match in pool})
        if not matches:
            return found
        places = np.searchsorted(self._space.rows, [match.row for match in matches])
        words = np.array([match.score for match in matches])
        words /= max(words.max(), 1e-9)
        dated = np.array([match.in_period for match in matches])
        days = np.unique([match.day for match in matches], return_inverse=True)[1]

        first = nearness[places] + FIRST_WORDS * words + FIRST_PERIOD * dated
        first += FIRST_COMPANY * _best_of_each_day(first, days)
        head = np.argsort(-first, kind="stable")[:READ_CLOSELY]
        chosen = [matches[at] for at in head]
        likeness = self._likeness(unit(states), chosen, scope)
        weights = self._token_weights(tokens, scope)
        shared = np.maximum(likeness, COMPANY * _best_of_each_day(likeness, days[head])) @ weights
        spelt_out = SPELT_OUT * np.array([match.coverage > 0.75 for match in chosen])
        scores = np.maximum(shared, spelt_out) + WORDS * words[head] + PERIOD * dated[head]
        scores -= BLANDNESS * self._space.blandness(places[head])
        near = (likeness @ weights + self._space.vectors[places[head]] @ vector) / 2

        for match, score in zip(matches, first, strict=True):
            match.score = float(score) + LIFT * (match.lift - 1) - 10  # below all that are read closely
        least = NEAR + NEAR_PER_TENFOLD * math.log10(max(1, len(self._space.rows) / 100))
        shown = dict.fromkeys(found)
        for match, score, its_nearness in zip(chosen, scores, near, strict=True):
            match.score = float(score) + LIFT * (match.lift - 1)
            enough = least + NEAR_WITH_A_STRAY_WORD * (match.found > 0)
            if its_nearness >= enough and score >= scores.max() - BEHIND_THE_BEST:
                shown[match] = None
        for match in shown:
            match.lift = 1
        return list(shown)

    def _nearest(self, nearness: Vectors, scope: Scope) -> list[int]:
        rows = self._space.rows
        if (few := scope.few_rows()) is not None:
            places = np.searchsorted(rows, few)
            rows, nearness = rows[places], nearness[places]
        if len(rows) > NEAREST:
            rows = rows[np.argpartition(-nearness, NEAREST)[:NEAREST]]
        return [int(row) for row in rows]

    def _likeness(self, asked: Vectors, matches: list[Match], scope: Scope) -> Vectors:
        """For each entry and each token of the query, the cosine to the entry's nearest token."""
        entries = lists.load(scope.connection, [match.row for match in matches])
        return np.array([(asked @ self._semantic.tokens_of(gist(entry)).T).max(axis=1) for entry in entries])

    def _token_weights(self, tokens: list[int], scope: Scope) -> Vectors:
        """By rarity in this store. They sum to 1, and the marks at both ends get none."""
        space = self._space
        if space.sample is None:
            rows = space.rows[:: math.ceil(len(space.rows) / SAMPLED)].tolist()
            space.sample = [
                set(self._encoder.tokens(gist(e), TOKENS_READ_CLOSELY))
                for e in lists.load(scope.connection, rows)
            ]
        counts = np.array([sum(token in entry for entry in space.sample) for token in tokens])
        weights: Vectors = np.log(1 + len(space.sample) / (1 + counts))
        weights[[0, -1]] = 0
        weights /= max(weights.sum(), 1e-9)
        return weights


def _best_of_each_day(values: Vectors, days: Places) -> Vectors:
    """For each row of values, the highest values among the rows of its day."""
    best = np.full((days.max() + 1, *values.shape[1:]), -1, dtype=np.float32)
    np.maximum.at(best, days, values)
    return best[days]
