"""A backtest for the terminal."""

import math
from collections.abc import Sequence

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from riskscan.experiments.backtest.comparison import Band, Comparison, Estimate
from riskscan.experiments.backtest.evaluation import Evaluation
from riskscan.experiments.backtest.predictions import RISKSCAN
from riskscan.formats import evaluation_sentences as sentences
from riskscan.formats.terminal import ruled_table
from riskscan.text import percent

_HEADINGS = {
    "auc": "AUC",
    "recall_at_20": "Recall\nat 20%",
    "top_is_buggy": "Top file\nbuggy",
    "pd": "pd",
    "pf": "pf",
    "balance": "Balance",
}
_LEGEND = (
    "AUC: how often a buggy one outranks a clean one. Recall: the bugs met in a fifth of the reading. "
    "pd, pf: the buggy and the clean ones that get an alert. Below each figure is its 95% interval."
)


def render(evaluation: Evaluation) -> RenderableType:
    parts: list[RenderableType] = [Text(sentences.scope(evaluation))]
    if evaluation.overall.results:
        legend = _LEGEND if evaluation.kind == "edits" else f"{_LEGEND} {sentences.BY_FILE_SIZE}"
        parts += ["", _scores(evaluation.overall), "", Text(legend, "dim")]
        if (sample := evaluation.sample) and sample.results:
            title = f"With the static scores, on a sample of {sentences.counted(evaluation, sample)}"
            parts += ["", Text(f"{title} ({sample.buggy_rows:,} buggy):"), "", _scores(sample)]
        parts += ["", _calibration(evaluation.kind, evaluation.calibration)]
    parts += ["", *map(Text, sentences.grounds(evaluation)), Text(sentences.verdict(evaluation), "bold")]
    return Group(*parts)


def _table(first: str, *others: str) -> Table:
    table = ruled_table(first, collapse_padding=True)
    for heading in others:
        table.add_column(heading, justify="right", no_wrap=True)
    return table


def _scores(comparison: Comparison) -> Table:
    table = _table("Ranked by", *_HEADINGS.values())
    for name, result in comparison.results.items():
        style = "bold" if name == RISKSCAN else ""
        table.add_row(Text(name, style), *(_cell(result.measures[measure], style) for measure in _HEADINGS))
    return table


def _cell(estimate: Estimate, style: str) -> Text:
    if any(map(math.isnan, estimate)):
        return Text("-")
    low, high = (f"{bound:.2f}".removeprefix("0").replace("1.00", "1.0") for bound in estimate[1:])
    return Text.assemble((f"{estimate.value:.2f}", style), (f"\n{low}-{high}", "dim"))


def _calibration(kind: str, bands: Sequence[Band]) -> Table:
    table = _table("Risk given", kind.capitalize(), "Predicted", "Observed", "95% interval")
    for band in (*bands[1:], bands[0]):
        table.add_row(
            "any" if band is bands[0] else f"{band.low:.0%} to {band.high:.0%}",
            f"{band.rows:,}",
            percent(band.predicted),
            f"{band.observed.value:.1%}",
            Text(f"{band.observed.low:.1%} to {band.observed.high:.1%}", "dim"),
        )
    return table
