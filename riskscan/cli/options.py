"""Options that several commands share. Each is None when not given, so that the settings file can speak."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option

from riskscan.cli.output import check_folder


class TableOrJson(StrEnum):
    table = "table"
    json = "json"


STUDY_LEARNERS = (
    "nb, log-nb, tree, log-tree, oner, log-oner, mccabe, weighted-nb, logistic, svm, bagging or forest"
)
"""Spelt out, since learn/catalog.py loads scikit-learn."""

FORMAT = Option("--format", case_sensitive=False, help="How to write the report.")
PlainFormat = Annotated[TableOrJson, FORMAT]
Output = Annotated[
    Path | None,
    Option(metavar="FILE", callback=check_folder, help="Write the report here instead of to stdout."),
]
Learner = Annotated[str | None, Option(metavar="NAME", help="weighted-nb (the default) or log-nb.")]
Attributes = Annotated[str | None, Option(metavar="GROUPS", help="Some of static,change,history,tests.")]
Fixes = Annotated[
    str | None, Option(metavar="FILE", help="Commit ids or tracker keys of the fixes, in place of the rules.")
]
History = Annotated[
    str | None, Option(metavar="N|all", help="Learn from at least the last N commits (10000).")
]
Model = Annotated[str | None, Option(metavar="FILE", help="Rank by this file from `train --export`.")]
Config = Annotated[Path | None, Option(metavar="FILE", help="Read the settings from this file.")]

Staged = Annotated[bool, Option("--staged", help="The index against HEAD.")]
Base = Annotated[str | None, Option(metavar="REV", help="A pull request: what --head adds to REV.")]
Head = Annotated[str | None, Option(metavar="REV", help="The end of the pull request (HEAD).")]
Commit = Annotated[str | None, Option(metavar="REV", help="One commit, judged by the history before it.")]
All = Annotated[bool, Option("--all", help="Every source file at HEAD.")]
