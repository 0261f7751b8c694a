"""A study in the terminal."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from statistics import fmean

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from riskscan.experiments.study.dataset import Dataset
from riskscan.experiments.study.deltas import Quartiles
from riskscan.experiments.study.herzig import HerzigStudy, Release
from riskscan.experiments.study.menzies import BEST, SUBSET_LEARNER, MenziesStudy
from riskscan.experiments.study.scores import Result
from riskscan.text import plural, printable

_MEASURES = ("pd", "pf", "balance", "AUC")
_HALF_CHART = 20
_TOP = 10


def render(study: MenziesStudy | HerzigStudy) -> RenderableType:
    return Group(*(_menzies(study) if isinstance(study, MenziesStudy) else _herzig(study)))


def quartile_bar(row: Quartiles) -> str:
    """From -100% to 100%: dashes for the lowest and highest quartiles, a bar at 0, a star at the median."""
    cells = [" "] * (2 * _HALF_CHART + 1)
    minimum, lower, median, upper, maximum = (
        round((delta + 1) * _HALF_CHART)
        for delta in (row.minimum, row.lower, row.median, row.upper, row.maximum)
    )
    for place in (*range(minimum, lower + 1), *range(upper, maximum + 1)):
        cells[place] = "-"
    cells[_HALF_CHART] = "|"
    cells[median] = "*"
    return f"[{''.join(cells)}]"


def _menzies(study: MenziesStudy) -> Iterator[RenderableType]:
    yield from _datasets(study.datasets)
    by_learner = [study.of(learner) for learner in study.learners]
    rows = [
        (result.dataset, result.learner, *_means([result]))
        for of_one_set in zip(*by_learner, strict=True)
        for result in of_one_set
    ]
    title = f"{study.repeats} x {study.folds} cross-validation on all attributes"
    yield _table(title, ("set", "learner"), _MEASURES, rows)
    if len(study.datasets) > 1:
        means = [(results[0].learner, *_means(results)) for results in by_learner]
        yield _table(f"Means of the {len(study.datasets)} sets", ("learner",), _MEASURES, means)
    for measure, chart in study.charts.items():
        yield _chart(f"Performance deltas: {measure.replace('_', ' ')}", chart)
    if study.charts:
        yield Text("\n* median   - lowest and highest quartiles   same rank: a t-test finds no gap")
    if study.choices:
        yield from _selection(study)


def _selection(study: MenziesStudy) -> Iterator[RenderableType]:
    gains = [
        (choice.dataset, name, f"{mean:.3f}", f"{spread:.3f}")
        for choice in study.choices
        for name, mean, spread in choice.gains[:3]
    ]
    yield _table("Top attributes by InfoGain", ("set", "attribute"), ("bits", "sd"), gains)
    best = [
        (choice.dataset, ", ".join(choice.best), f"{choice.share:.0%}", *_means([result]))
        for choice, result in zip(study.choices, study.of(SUBSET_LEARNER, BEST), strict=True)
    ]
    title = f"{SUBSET_LEARNER} on the best two or three attributes of each training fold"
    yield _table(title, ("set", "chosen most often"), ("folds", *_MEASURES), best)
    methods = sorted(
        dict.fromkeys((r.learner, r.attributes) for r in study.results), key=lambda pair: pair[0]
    )
    means = [(*method, *_means(study.of(*method))) for method in methods]
    yield _table("Means by subset of attributes", ("learner", "attributes"), _MEASURES, means)
    yield _chart(f"Performance deltas: balance of {SUBSET_LEARNER} by subset", study.subset_chart)


def _herzig(study: HerzigStudy) -> Iterator[RenderableType]:
    yield from _datasets([release.dataset for release in study.releases])
    for release in study.releases:
        yield from _release(release)
    for question, results in (("Post-release", study.results), ("Next milestone's", study.milestones)):
        for name, group in groupby(results, lambda result: result.dataset):
            rows = [(r.attributes, r.learner, *map(_figure, (r.precision, r.pd, r.pf, r.auc))) for r in group]
            title = f"{question} defects, means of {plural(study.splits, 'split')}: {name}"
            yield _table(title, ("attributes", "learner"), ("precision", "recall", "pf", "AUC"), rows)


def _release(release: Release) -> Iterator[RenderableType]:
    name = release.dataset.name
    for kind, found in (("post-release", release.post_release), ("pre-release", release.pre_release)):
        if found:
            rows = [(row.metric, _figure(row.rho), f"{row.p_value:.2g}") for row in found[:_TOP]]
            yield _table(
                f"Spearman correlations with {kind} defects: {name}", ("metric",), ("rho", "p"), rows
            )
    if release.importance:
        rows = [
            (row.metric, "higher" if row.rises_with_defects else "lower", _figure(row.auc))
            for row in release.importance[:_TOP]
        ]
        yield _table(f"ROC importance: {name}", ("metric", "if defective"), ("AUC",), rows)
    if test := release.delong:
        yield Text(
            f"\nDeLong's test: {printable(name)}\nA tree on test metrics has AUC {test.auc:.2f}, "
            f"pre-release defects {test.baseline_auc:.2f}; p = {test.p_value:.2g}."
        )


def _datasets(datasets: Sequence[Dataset]) -> Iterator[RenderableType]:
    rows = [
        (data.name, data.class_column, f"{len(data.y):,}", f"{data.y.sum():,}", f"{len(data.attributes):,}")
        for data in datasets
    ]
    yield _table("", ("set", "class"), ("rows", "defective", "attributes"), rows)
    if ignored := dict.fromkeys(name or "(no name)" for data in datasets for name in data.ignored):
        yield Text(printable(f"Not used as attributes: {', '.join(ignored)}."))


def _chart(title: str, chart: Sequence[Quartiles]) -> RenderableType:
    rows = [(str(row.rank), row.method, f"{row.median:+.1%}", quartile_bar(row)) for row in chart]
    scale = f"-100%{'0':^{2 * _HALF_CHART - 7}}+100%"
    return _table(title, ("rank", "method"), ("median", scale), rows)


def _table(
    title: str, labels: Sequence[str], figures: Sequence[str], rows: Iterable[Sequence[str]]
) -> RenderableType:
    table = Table(box=None, pad_edge=False)
    for label in labels:
        table.add_column(label, overflow="fold")
    for figure in figures:
        table.add_column(figure, justify="right", no_wrap=True, overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    return Group(Text(f"\n{printable(title)}", style="bold"), table) if title else table


def _means(results: Sequence[Result]) -> list[str]:
    return [_figure(fmean(getattr(result, name.lower()) for result in results)) for name in _MEASURES]


def _figure(value: float) -> str:
    return "-" if math.isnan(value) else f"{value:.2f}"
