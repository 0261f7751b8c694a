"""The summary of a training."""

from rich.console import Group, RenderableType

from riskscan.formats import sentences
from riskscan.formats.attribute_labels import label_of
from riskscan.formats.machine import json_text
from riskscan.formats.terminal import ruled_table
from riskscan.ranking.training.summary import Training
from riskscan.text import date_of, percent, plural

_ROWS = 10
_KINDS = {"commit": "a commit", "staged": "a staged change", "branch": "a pull request"}


def as_json(training: Training) -> str:
    return json_text(
        {
            "format": 1,
            "history": {
                "commits": training.commits,
                "older_commits": training.older_commits,
                "fixes": training.fixes,
                "from": date_of(training.first_day) if training.commits else None,
                "to": date_of(training.last_day) if training.commits else None,
            },
            "model": {"learner": training.learner, **training.evidence._asdict(), "cuts": training.cuts},
            "attributes": [influence._asdict() for influence in training.influences],
        }
    )


def as_table(training: Training) -> RenderableType:
    read = f"Read {plural(training.commits, 'commit')} with {plural(training.fixes, 'bug fix', 'bug fixes')}"
    lines = [
        f"{read}, {date_of(training.first_day)} to {date_of(training.last_day)}."
        if training.commits
        else f"{read}."
    ]
    if training.older_commits:
        lines.append(
            f"Left out {plural(training.older_commits, 'older commit')}; --history all reads them too."
        )
    lines.append(sentences.basis(training.evidence, "commit"))

    influences = ruled_table("Strongest attributes", "Riskier when", "Moves the odds by up to")
    for name, factor, rises in training.influences[:_ROWS]:
        influences.add_row(label_of(name), "higher" if rises else "lower", f"{factor:,.1f} times")
    cuts = ruled_table("A file of", "is high from", "and medium from")
    for kind, risks in training.cuts.items():
        cuts.add_row(_KINDS[kind], percent(risks["high"]), percent(risks["medium"]))
    return Group(*lines, "", influences, "", cuts)
