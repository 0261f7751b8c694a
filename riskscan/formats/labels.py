"""The labels of a history."""

from collections.abc import Sequence

from rich.console import Group, RenderableType
from rich.text import Text

from riskscan.formats.machine import json_text
from riskscan.formats.terminal import indented
from riskscan.ranking.training.labelled import LabelledCommit
from riskscan.text import date_of, plural, printable

_ROWS = 20


def as_json(commits: Sequence[LabelledCommit], top: int | None) -> str:
    entries = [
        {"sha": sha}
        | label._asdict()
        | {"introduced_by": [{"sha": origin, "path": path} for origin, path in introduced_by]}
        | {"date": date_of(day), "subject": subject}
        for sha, label, introduced_by, day, subject in commits[:top]
    ]
    return json_text({"format": 1, "commits": entries})


def as_table(commits: Sequence[LabelledCommit], top: int | None) -> RenderableType:
    shown = commits[: top or _ROWS]
    lines: list[RenderableType] = []
    for sha, label, introduced_by, day, subject in shown:
        verdict = Text("fix", "bold red") if label.is_fix else Text("not a fix", "dim")
        lines.append(
            Text.assemble(
                (sha[:7], "yellow"),
                f" {date_of(day)} {printable(subject)}",
                no_wrap=True,
                overflow="ellipsis",
            )
        )
        lines.append(indented(Text.assemble(verdict, f": {printable(label.reason)}")))
        lines += [
            indented(Text(f"blames {origin[:7]} in {printable(path)}")) for origin, path in introduced_by
        ]
    fixes = [commit for commit in commits if commit.label.is_fix]
    traced = sum(bool(fix.introduced_by) for fix in fixes)
    closing = f"{plural(len(fixes), 'fix', 'fixes')} in {plural(len(commits), 'commit')}, {traced:,} with an origin."
    if len(shown) < len(commits):
        closing += f" These are the newest {len(shown)}; --top N or --format json shows more."
    return Group(*lines, "", Text(closing, "bold"))
