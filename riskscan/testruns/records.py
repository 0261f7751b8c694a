"""What is known about a CI run: names and outcomes, never logs or messages."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

PASSED, FAILED, ERRORED, FLAKY, SKIPPED = "passed", "failed", "errored", "flaky", "skipped"
UNKNOWN = "unknown"
"""A gate that was cancelled or skipped, or ran no test."""
GATE_OUTCOMES = (PASSED, FAILED, UNKNOWN)
FAILURE_OUTCOMES = (FAILED, ERRORED, FLAKY)
REAL, FALSE_ALARM, UNDECIDED, AUTO = "real", "false-alarm", "undecided", "auto"


class Case(NamedTuple):
    """One test's outcome. `flaky` is a failure that then passed."""

    suite: str
    case: str
    """Empty when only the suite is known."""
    file: str
    """The test's own file as the report gives it, or empty."""
    outcome: str


class Context(NamedTuple):
    """Herzig's execution context. A part that was not given is empty."""

    branch: str = ""
    architecture: str = ""
    build_type: str = ""
    language: str = ""


class Place(NamedTuple):
    """A gate and its context as they are compared. Results keep the spelling that they came with."""

    gate: str
    context: Context


def _folded(name: str) -> str:
    """The same for names that differ only in letter case or Unicode form."""
    return unicodedata.normalize("NFD", unicodedata.normalize("NFD", name).casefold())


@lru_cache(maxsize=4096)
def place_of(gate: str, context: Context) -> Place:
    """A branch stays as it is, since git tells `Fix` from `fix`."""
    return Place(_folded(gate), Context(context.branch, *map(_folded, context[1:])))


class Result(NamedTuple):
    """One import: what one gate, or one shard of it, reported in one attempt of a run."""

    run: str
    attempt: int
    """Orders the tries of one gate. In GitLab it is the job's id, so gates do not share it."""
    commit: str
    """Whole, but for an abbreviation in a CSV file that named no commit when it was imported."""
    pull_request: int | None
    time: int
    """Seconds since 1970."""
    gate: str
    context: Context
    outcome: str
    """The gate's own. It can fail with no failure named."""
    failures: tuple[Case, ...] = ()
    """Sorted; flaky tests are among them."""
    names: str | None = None
    """The id of the list of tests that ran. None when the source did not list its passes."""
    is_dated: bool = True
    """False when `time` is only that of the import."""

    @property
    def place(self) -> Place:
        return place_of(self.gate, self.context)

    @property
    def known_from(self) -> int:
        """The time from which a prediction may use it. With no time of its own, it follows its commit at once."""
        return self.time if self.is_dated else 0

    @property
    def identity(self) -> tuple[object, ...]:
        """Equal for two imports of the same results, whenever they were made."""
        where = self.run, self.attempt, self.commit[:7], self.gate, self.context
        return *where, self.outcome, self.failures, self.names


class Overrule(NamedTuple):
    """A user's verdict on the failures of a run. None stands for any gate, suite or case."""

    time: int
    """Milliseconds since 1970, but always later than every overrule that its clone had."""
    run: str
    gate: str | None
    suite: str | None
    case: str | None
    verdict: str
    """`auto` hands the decision back to the evidence."""

    def covers(self, result: Result, failure: Case | None) -> bool:
        """`failure` is None for a gate that failed with no test named."""
        suite, case = failure[:2] if failure else (None, None)
        return (
            self.run == result.run
            and (self.gate is None or _folded(self.gate) == result.place.gate)
            and self.suite in (None, suite)
            and self.case in (None, case)
        )


def last_word(overrules: Iterable[Overrule], result: Result, failure: Case | None) -> Overrule | None:
    """The user's last word on a failure, if it stands."""
    words = (overrule for overrule in overrules if overrule.covers(result, failure))
    word = max(words, key=lambda each: (each.time, each.verdict), default=None)
    return word if word and word.verdict != AUTO else None


def failures_of(result: Result) -> tuple[Case | None, ...]:
    """What there is to give a verdict on: the failures named, or None for a failed gate that names none."""
    unexplained = result.outcome == FAILED and all(case.outcome == FLAKY for case in result.failures)
    return (*result.failures, None) if unexplained else result.failures
