"""Typical memories of each kind. With embeddings, a text leans towards the kind that it is nearest to."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from memo_tui.capture.classify import Embed, Scores

_NEAREST = 3
# Cosines differ by tenths, and signals of wording by whole points.
_WEIGHT = 20.0

PROTOTYPES = {
    "soul": """
        Keep responses brief and to the point
        Lead with the conclusion and put the reasoning below it
        Likes bullet points more than long paragraphs
        No flattery, filler or cheerful openers
        Check with me before doing anything destructive
        Be honest about uncertainty and admit mistakes
        Challenge my ideas if you see a flaw
        Talk to me like a peer, casually and without jargon
        British spelling and ISO dates in everything you write
        One question at a time
        Show a concrete example along with the theory
        Only change what was requested and leave the other code alone
        Tests have to pass before you report success
        Small commits with descriptive messages
        Was irritated by the lecture, so skip warnings and disclaimers
        Give one recommendation rather than a menu of options
        Routine steps need no permission, just carry on
        Readable code matters more than clever code
        Descriptive variable names, type annotations and early returns
        Silence is not approval, wait for an explicit yes
        Hints only when teaching, never the full solution
        Quote the source or documentation behind a claim
        The production data and secrets are off limits to the assistant
        Outline the approach and get agreement before writing code
        Whole files rather than fragments when showing code
        Follow the existing conventions and tools of the repository
    """,
    "user": """
        Feeling anxious and overwhelmed lately
        Has not been sleeping well and is exhausted
        Her mother is in hospital
        Getting married next summer
        Their second child was born last week
        Just moved to a new city and knows nobody
        Hopes to become a team lead within two years
        Studying for an exam in the evenings
        Training for a long race, runs every morning
        Lost his job and is worried about money
        Received an offer from a company she admires
        Delighted about winning an award
        Doubts whether he is good enough for the role
        Cannot get started and keeps putting things off
        Working late every day and skipping meals
        A close relative died recently
        Taking two weeks of holiday with the family
        Took up painting and music as hobbies
        Recovering from an injury, sees the doctor on Friday
        Had an argument with a colleague and is still upset
        Saving up to buy a house
        Gave a first public presentation and people loved it
        Wants to start a business of her own one day
        Finds the new subject hard and feels behind the others
        Is a software developer who lives in Canada
        The cat is ill and the relationship is under strain
    """,
    "work": """
        Fixed a crash in the login flow
        Added an endpoint for exporting reports
        The slow query was missing an index
        Chose a message broker over polling for the notifications
        Released the new version to production
        Split the monolith into two services
        Page load time dropped by half after compressing images
        The flaky test depended on the system clock
        Sessions are stored in the cache server with an expiry
        Upgraded the framework and resolved the breaking changes
        The outage was due to an expired certificate
        Uploads go straight to object storage through signed links
        Rewrote the parser and deleted the old module
        The build pipeline runs its jobs in parallel
        Customers were charged twice when the request was retried
        Dark mode is finished on the settings screen
        Database migration adds a column and backfills the records
        Memory leak in the background worker is gone
        Authentication uses short-lived tokens and roles
        Prototype of the search feature works end to end
        Prices are kept as integers to prevent rounding errors
        Reverted the change that broke the mobile layout
        Monitoring and alerts cover the payment system
        The sync feature is half done, conflict handling remains
        Evaluated two libraries and rejected the heavier one
        User accounts and profiles have a new data model
    """,
}


def meaning_scores(text: str, embed: Embed) -> Scores:
    vector = embed([text])[0]
    scores = {}
    for label, lines in PROTOTYPES.items():
        cosines = embed([line.strip() for line in lines.strip().splitlines()]) @ vector
        nearest = sorted(map(float, cosines))[-_NEAREST:]
        scores[label] = _WEIGHT * (sum(nearest) / _NEAREST + float(cosines.mean()))
    return scores
