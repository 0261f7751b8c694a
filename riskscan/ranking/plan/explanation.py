"""Everything behind one file's score."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from riskscan.errors import RiskscanError
from riskscan.ranking.plan.assembly import Extras, add_plan
from riskscan.ranking.rank import Assessment, is_within, not_in_change, to_ranking
from riskscan.ranking.results import RankedFile, Ranking
from riskscan.ranking.workspace import Workspace
from riskscan.text import date_of


class Term(NamedTuple):
    name: str
    value: float | None
    """None when it is not known."""
    usual: float | None
    push: float
    """What it adds to the log-odds."""


class Explanation(NamedTuple):
    ranking: Ranking
    """Of this file alone."""
    start: float
    """The log-odds before any term."""
    terms: Sequence[Term]
    """Strongest first."""
    log_odds: float
    date: str
    """As of which the file was judged."""

    @property
    def file(self) -> RankedFile:
        return self.ranking.files[0]


def explain_file(workspace: Workspace, assessment: Assessment, path: str) -> Explanation:
    scored = next((each for each in assessment.scored if each.candidate.path == path), None)
    if scored is None:
        raise RiskscanError(_why_unscored(assessment, path))
    usual = {curve.name: curve.usual for curve in assessment.model.additive.curves}
    terms = [
        Term(name, _known(scored.candidate.values.get(name)), _known(usual.get(name)), push)
        for name, push in sorted(scored.terms.items(), key=lambda term: -abs(term[1]))
    ]
    ranking = add_plan(
        workspace, assessment, to_ranking(workspace, assessment, [path]), Extras(functions=True)
    )
    start = scored.log_odds - sum(scored.terms.values())
    return Explanation(ranking, start, terms, scored.log_odds, date_of(assessment.candidates.day))


def _why_unscored(assessment: Assessment, path: str) -> str:
    skipped = dict(assessment.candidates.skipped)
    if path in skipped:
        return f"{path} has no score, as it was skipped ({skipped[path]}); name a file that `riskscan rank` lists."
    if any(
        is_within(other, [path]) for other in (*skipped, *(file.path for file in assessment.candidates.files))
    ):
        return f"{path} is a folder; name one file in it, or give the folder to `riskscan rank`."
    return not_in_change(assessment.change, path)


def _known(value: float | None) -> float | None:
    return None if value is None or math.isnan(value) else float(value)
