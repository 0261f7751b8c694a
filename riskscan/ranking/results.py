"""The finished ranking, which every format renders."""

from dataclasses import dataclass, field
from typing import NamedTuple

from riskscan.ranking.levels import LEVELS
from riskscan.ranking.model import Evidence

TABLE_ROWS = 15
"""How many files the terminal shows without `top`."""


class Reason(NamedTuple):
    text: str
    weight: float
    """What its terms add to the log-odds, against a usual edit or file."""
    commits: list[str]
    """Past fixes that it rests on."""

    @property
    def sign(self) -> str:
        return "+" if self.weight > 0 else "-"


class Skipped(NamedTuple):
    path: str
    reason: str


class Fix(NamedTuple):
    sha: str
    date: str
    subject: str
    url: str | None


@dataclass
class RankedFunction:
    name: str
    start: int
    end: int
    risk: float
    share: float
    """Of its file's expected bugs."""
    lines: int
    """To read, as for a file."""
    complexity: int
    complexity_before: int | None = None
    """None when the function is new, or its file was not studied."""
    fixes: list[str] = field(default_factory=list)
    """Past fixes in it, newest first, if its file was studied."""

    @property
    def growth(self) -> int:
        return self.complexity - (self.complexity_before or self.complexity)


class NotChanged(NamedTuple):
    path: str
    changed_with: str
    together: int
    changes: int

    @property
    def because(self) -> str:
        count = f"{self.together} of the last {self.changes}"
        return f"{count} changes to {self.changed_with} also changed {self.path}"


class Reading(NamedTuple):
    """A file's lines, or only those in one of its functions."""

    path: str
    lines: int
    bugs: float
    """How many are expected there."""
    function: str | None = None
    start: int | None = None
    end: int | None = None
    out_of: int | None = None
    """How many lines the file or function has to read, when only some of them fit."""


class Budget(NamedTuple):
    limit: int
    lines: int
    total_lines: int
    share_of_bugs: float
    read: list[Reading]
    """In the order in which they were picked."""


@dataclass
class RankedFile:
    path: str
    risk: float
    level: str
    reasons: list[Reason]
    lines: int
    """The lines to read: those added and removed, or all of them when whole files are ranked."""
    line: int
    """The riskiest changed line, from 1: an added one where there is one. 1 when whole files are ranked."""
    unmeasured: str | None = None
    """Why it was ranked without static attributes, if it was."""
    branch_line: int | None = None
    """Where `line` is in the pull request's own last commit, if a trial merge of it was ranked."""
    functions: list[RankedFunction] = field(default_factory=list)
    """Riskiest first. This, `fixes` and `ask` are empty until `plan.add_plan` is called."""
    fixes: list[str] = field(default_factory=list)
    """Every past fix of the file, newest first."""
    ask: list[str] = field(default_factory=list)
    """People who know these lines, in alphabetical order."""

    @property
    def worsened(self) -> list[RankedFunction]:
        """The functions that the change made more complex, most first."""
        return sorted((each for each in self.functions if each.growth > 0), key=lambda each: -each.growth)

    def reaches(self, gate: str | float | None) -> bool:
        """Whether it is at or above a level or a probability."""
        if isinstance(gate, str):
            return LEVELS.index(self.level) <= LEVELS.index(gate)
        return gate is not None and self.risk >= gate


@dataclass
class Ranking:
    kind: str
    description: str
    risk: float
    """That at least one of the files needs a fix."""
    level: str
    """The riskiest file's. With `unjudged` files it is high, as it is for the gate."""
    files: list[RankedFile]
    """Riskiest first."""
    skipped: list[Skipped]
    learner: str
    attributes: tuple[str, ...]
    evidence: Evidence
    cuts: dict[str, float]
    """The risk from which a file is high, and medium."""
    notes: list[str] = field(default_factory=list)
    """For stderr."""
    fixes: dict[str, Fix] = field(default_factory=dict)
    """Each fix that the shown files cite, by its id. `plan.add_plan` fills this and the next three."""
    not_changed: list[NotChanged] = field(default_factory=list)
    budget: Budget | None = None
    lists_functions: bool = False
    """Whether functions were asked for."""
    unjudged: list[str] = field(default_factory=list)
    """Skipped source files that are in conflict, or that the pull request made unreadable. They cross any gate."""
    is_narrowed: bool = False
    """Whether PATHs left out some of the change, so that `risk` and `level` do not speak for all of it."""
    is_fallback: bool = False
    """Whether the whole repository was ranked for want of a change."""

    def crosses(self, gate: str | float | None) -> bool:
        # A tenth of a repository's files are always high, which is no fault of a job that changes nothing.
        if gate is None or self.is_fallback:
            return False
        return bool(self.unjudged) or any(file.reaches(gate) for file in self.files)
