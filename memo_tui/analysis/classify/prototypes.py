"""Typical memories of each kind. With embeddings, a text leans towards the kind that it resembles."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from memo_tui.analysis.classify.classifier import Embed, Scores

_SMOOTHING = 1.0
# The fit answers between 0 and 1, and signals of wording count in whole points.
_WEIGHT = 7.0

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
        Schema changes need approval before they are applied
        Deploys are his to trigger, never mine
        Wants to hear about risks and side effects early
        Every bug fix comes with a regression test
        Verify that a function exists before calling it
        Didn't like that I installed a package on my own
        Thanked me for saying no, and wants more of that
        Long output gets skimmed, so the important part goes first
        Real services in tests rather than stubs
        Config files stay untouched unless the task is about them
        Errors should fail loudly instead of being swallowed
        Has no patience for being told to calm down or cheer up
        A question is only a question, not a request to edit
        Paid or irreversible actions wait for confirmation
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
        Her blog post reached the front page and she is thrilled
        His app got its hundredth user, a personal milestone
        The compiler course finally clicked after weeks of confusion
        Still dwelling on the harsh feedback from the boss
        Dreads Mondays since the team was restructured
        Spent the whole weekend debugging and resents it
        Putting most spare time into machine learning this quarter
        Went quiet after the meeting and logged off early
        Third week without a day off
        Sent out twenty applications and heard nothing back
        Feels guilty about causing the incident
        The kitchen renovation is eating every evening
        Best friend is emigrating in the autumn
        Gave up sugar and joined a running club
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
        Replies in a thread are loaded lazily and sorted by votes
        The editor saves changes automatically in the background
        Reminder emails go out a day before the booking
        Got the test suite passing on the new runners
        Startup takes two seconds, down from nine
        Stayed with the current database after the comparison
        Guests can check out without an account since the last release
        Deleted items sit in the trash for thirty days
        The missing rows were a timezone bug in the report
        Wrote the API reference and the setup guide
        Translations are pulled at build time
        Nothing used the old importer, so it was removed
        The date picker supports keyboard navigation
        Reviewed and merged the pull request for the redesign
    """,
}


def meaning_scores(text: str, embed: Embed) -> Scores:
    """A ridge regression on the prototypes. Unlike nearness, it discounts a topic that the kinds share."""
    import numpy

    examples = [
        (kind, line.strip()) for kind, lines in PROTOTYPES.items() for line in lines.strip().split("\n")
    ]
    vectors = embed([text, *(line for _, line in examples)])
    vectors = vectors - vectors[1:].mean(axis=0)
    known = vectors[1:]
    shares = numpy.linalg.solve(known @ known.T + _SMOOTHING * numpy.eye(len(known)), known @ vectors[0])
    scores = dict.fromkeys(PROTOTYPES, 0.0)
    for (kind, _), share in zip(examples, shares, strict=True):
        scores[kind] += _WEIGHT * float(share)
    return scores
