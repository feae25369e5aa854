"""Lookups fetches answers that are too slow for a key press in the background, and remembers them."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Generic, TypeVar

from memo_tui.tui.session import Session

Question = TypeVar("Question", bound=Hashable)
Answer = TypeVar("Answer")
MOST_ANSWERS = 300


class Lookups(Generic[Question, Answer]):
    """This class caches answers. It gives an expired one until the new one comes, to avoid flicker."""

    def __init__(
        self,
        session: Session,
        lane: str,
        find: Callable[[Question], Answer],
        learnt: Callable[[Question], None],
    ) -> None:
        self._session, self._lane, self._find, self._learnt = session, lane, find, learnt
        self._answers: dict[Question, Answer] = {}
        self._fresh: set[Question] = set()
        self._wanted: Sequence[Question] = ()
        self._running = False

    def get(self, question: Question) -> Answer | None:
        return self._answers.get(question)

    def expire(self) -> None:
        self._fresh.clear()

    def want(self, questions: Sequence[Question]) -> None:
        """Ask for these answers, in order, in place of whatever was wanted before."""
        self._wanted = questions
        self._session.feedback.after_painting(self._next)

    def _next(self) -> None:
        if self._running:
            return
        for question in self._wanted:
            if question not in self._fresh:
                self._fresh.add(question)
                self._running = True
                self._session.jobs.in_order(
                    self._lane, partial(self._try, question), partial(self._keep, question)
                )
                return

    def _try(self, question: Question) -> list[Answer]:
        """Find one answer. A failure is reported and gives none, so the next question still gets its turn."""
        try:
            return [self._find(question)]
        except Exception as error:
            self._session.feedback.post(partial(self._session.feedback.fail, error))
            return []

    def _keep(self, question: Question, found: list[Answer]) -> None:
        self._running = False
        self._session.feedback.after_painting(self._next)
        if len(self._answers) > MOST_ANSWERS:
            self._answers = {kept: self._answers[kept] for kept in self._wanted if kept in self._answers}
            self._fresh &= {question, *self._answers}
        if found and found[0] != self._answers.get(question):
            self._answers[question] = found[0]
            self._learnt(question)
