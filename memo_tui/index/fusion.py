"""This module ranks by words and meaning together.

Words and whole-passage vectors choose a few passages. Those are then read closely: each token of the query
looks for its nearest token in the passage.
"""

import math

import numpy as np

from memo_tui.index.database import listed
from memo_tui.index.encoder import Encoder, Floats, from_sketch, unit
from memo_tui.index.query import Query
from memo_tui.index.ranking import Match, Ranking
from memo_tui.index.scope import Scope
from memo_tui.index.space import Places, Space

NEAREST = 100  # by whole-passage vectors
READ_CLOSELY = 40
_QUERY_TOKENS = 64
_SKETCH_KEEPS = 0.94  # the cosine between a vector and its sketch

# Choosing: added to the cosine.
FIRST_WORDS, FIRST_PERIOD, FIRST_COMPANY = 0.3, 0.2, 0.15
# Reading closely: added to the mean likeness of the query's tokens.
WORDS, PERIOD, LIFT, WHOLE = 0.085, 0.12, 0.2, 0.1
BLANDNESS = 0.24  # taken off for being like the store as a whole, which makes a passage near every query
COMPANY = 0.75  # what a token counts for in another passage of the same story

# A passage is shown when it is this near, in a store of 100 passages, and is sure when it is nearer still.
NEAR = 0.29
NEAR_PER_TENFOLD = 0.05  # chance brings nearer passages as a store grows
SURE = 0.11
BEHIND_THE_BEST = 0.3


class Fusion:
    def __init__(self, encoder: Encoder, space: Space) -> None:
        self._encoder = encoder
        self._space = space
        self.is_word = encoder.is_word

    def fuse(
        self, query: Query, scope: Scope, ranking: Ranking, pool: list[Match], found: list[Match]
    ) -> list[Match]:
        """What words `found` in the pool and what is near in meaning, scored anew."""
        space = self._space
        tokens = self._encoder.tokens(query.corrected or query.text, _QUERY_TOKENS)
        states = self._encoder.states(tokens)
        vector = unit(states.mean(axis=0))
        nearness = space.nearness(vector)
        matches = pool + ranking.matches(set(self._nearest(nearness, scope)) - {match.row for match in pool})
        if not matches:
            return found
        places = np.searchsorted(space.rows, [match.row for match in matches])
        words = np.array([match.score for match in matches])
        words /= max(words.max(), 1e-9)
        dated = np.array([match.in_period for match in matches])
        stories = np.unique([match.story for match in matches], return_inverse=True)[1]

        first = nearness[places] + FIRST_WORDS * words + FIRST_PERIOD * dated
        first += FIRST_COMPANY * _best_of_each(first, stories)
        head = np.argsort(-first, kind="stable")[:READ_CLOSELY]
        head = head[space.is_embedded[places[head]]]
        if not len(head):
            return found
        chosen = [matches[at] for at in head]
        likeness = _likeness(unit(states), chosen, scope)
        weights = space.rarity(scope.connection, tokens)
        weights[[0, -1]] = 0  # the model's marks
        weights /= max(weights.sum(), 1e-9)
        scores = np.maximum(likeness, COMPANY * _best_of_each(likeness, stories[head])) @ weights
        scores += WHOLE * nearness[places[head]] + WORDS * words[head] + PERIOD * dated[head]
        scores -= BLANDNESS * space.blandness(places[head])
        near = (likeness @ weights + space.vectors[places[head]] @ vector) / 2

        for match, score in zip(matches, first, strict=True):
            match.score = float(score) - 10  # below all that are read closely
        least = NEAR + NEAR_PER_TENFOLD * math.log10(max(1, len(space.rows) / 100))
        shown = dict.fromkeys(found)
        for match, score, its_nearness in zip(chosen, scores, near, strict=True):
            match.score = float(score)
            match.loose = match.loose and bool(its_nearness < least + SURE)
            if its_nearness >= least and score >= scores.max() - BEHIND_THE_BEST:
                shown[match] = None
        for match in shown:
            match.score += LIFT * (match.lift - 1)
            match.lift = 1
        return list(shown)

    def _nearest(self, nearness: Floats, scope: Scope) -> list[int]:
        rows = self._space.rows
        if (few := scope.few_rows()) is not None:
            places = np.searchsorted(rows, few)
            rows, nearness = rows[places], nearness[places]
        if len(rows) > NEAREST:
            rows = rows[np.argpartition(-nearness, NEAREST)[:NEAREST]]
        return [int(row) for row in rows]


def _likeness(asked: Floats, matches: list[Match], scope: Scope) -> Floats:
    """For each passage and each token of the query, about the cosine to the passage's nearest token."""
    rows = listed(match.row for match in matches)
    query = f"SELECT row, sketch FROM passages JOIN tokens ON key = gist_key WHERE row IN ({rows})"
    sketches = dict(scope.connection.execute(query))
    likeness = np.zeros((len(matches), len(asked)), dtype=np.float32)
    for at, match in enumerate(matches):
        if data := sketches.get(match.row):
            likeness[at] = (from_sketch(data, asked.shape[1]) @ asked.T).max(axis=0) / _SKETCH_KEEPS
    return likeness


def _best_of_each(values: Floats, groups: Places) -> Floats:
    """For each row of values, the highest values among the rows of its group."""
    best = np.full((groups.max() + 1, *values.shape[1:]), -1, dtype=np.float32)
    np.maximum.at(best, groups, values)
    return best[groups]
