"""The lines about a ranking as a whole that the formats for people share."""

from collections import Counter

from riskscan.ranking.model import Evidence
from riskscan.ranking.results import Ranking, Skipped
from riskscan.text import percent, plural

_MOST_NAMED = 3


def verdict(ranking: Ranking) -> str:
    if ranking.unjudged:
        return _incomplete_verdict(ranking)
    if not ranking.files:
        among = "among the chosen paths " if ranking.is_narrowed else ""
        place = "the whole repository" if ranking.kind == "all" else ranking.description
        return f"Nothing to rank {among}in {place}."
    files = plural(len(ranking.files), "chosen file" if ranking.is_narrowed else "file")
    if ranking.kind == "all":
        expected = sum(file.risk for file in ranking.files)
        count = f"about {expected:,.0f}" if expected > 0.5 else "probably none"
        return f"Of {files}, {count} will need a bug fix within a year."
    risk = f"{ranking.level} risk: a {percent(ranking.risk)} chance of needing a bug fix within a year"
    if not ranking.is_narrowed:
        return f"This change is {risk}."
    subject = "The chosen file is" if len(ranking.files) == 1 else f"Together, the {files} are"
    return f"{subject} {risk}. That leaves out the rest of the change."


def _incomplete_verdict(ranking: Ranking) -> str:
    subject = "the choice of files" if ranking.is_narrowed else "this change"
    unknown = f"{plural(len(ranking.unjudged), 'source file')} could not be judged, so {subject} counts as high risk."
    if not ranking.files:
        return unknown
    return f"{unknown} The rest has a {percent(ranking.risk)} chance of needing a bug fix within a year."


def crossed_gate(ranking: Ranking, gate: str | float | None) -> str:
    causes = [f"{path} (not judged)" for path in ranking.unjudged]
    causes += [
        f"{file.path} ({file.level}, {percent(file.risk)})" for file in ranking.files if file.reaches(gate)
    ]
    more = f" and {plural(len(causes) - 1, 'more file')}" if len(causes) > 1 else ""
    return f"fail-on = {gate} is crossed by {causes[0]}{more}."


def basis(evidence: Evidence, kind: str) -> str:
    if evidence.by_function:
        return _paper_basis(evidence)
    if not evidence.rows:
        return "There is too little history to learn from, so this rests wholly on the built-in prior."
    if not evidence.buggy_rows:
        return f"No bugs traced in {plural(evidence.commits, 'commit')}, so this rests on the built-in prior."
    found = plural(evidence.buggy_rows, "fixed file" if kind == "all" else "buggy edit")
    commits = plural(evidence.commits, "commit")
    return f"Learned from {found} in {commits}; {evidence.prior_share:.0%} rests on the prior."


def _paper_basis(evidence: Evidence) -> str:
    commits = plural(evidence.commits, "commit")
    if evidence.prior_share:
        return f"Too few fixes to learn from in {commits}, so this rests on the built-in fit to static attributes."
    return (
        f"Learned from {evidence.rows:,} past functions in {commits}, {evidence.buggy_rows:,} of them fixed."
    )


def skipped(files: list[Skipped]) -> str | None:
    if not files:
        return None
    if len(files) <= _MOST_NAMED:
        return "Skipped: " + ", ".join(f"{path} ({reason})" for path, reason in files) + "."
    counts = Counter(reason for _, reason in files).most_common()
    return (
        f"Skipped {len(files):,} files: " + ", ".join(f"{count:,} {reason}" for reason, count in counts) + "."
    )


def more_files(ranking: Ranking, shown: int) -> str | None:
    left = len(ranking.files) - shown
    return (
        f"{plural(left, 'more file')} below these; --top {len(ranking.files)} shows all."
        if left > 0
        else None
    )
