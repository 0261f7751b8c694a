"""A study as JSON or CSV."""

import math
from dataclasses import asdict

from riskscan.experiments.study.dataset import Dataset
from riskscan.experiments.study.herzig import HerzigStudy
from riskscan.experiments.study.menzies import ALL, BEST, Choice, MenziesStudy
from riskscan.experiments.study.scores import Result
from riskscan.formats.machine import csv_text, json_text

_MEASURES = ("pd", "pf", "balance", "auc", "precision")


def as_json(study: MenziesStudy | HerzigStudy) -> str:
    body = _menzies(study) if isinstance(study, MenziesStudy) else _herzig(study)
    return json_text({"format": 1, **body})


def as_csv(study: MenziesStudy | HerzigStudy) -> str:
    results = study.results + (study.milestones if isinstance(study, HerzigStudy) else [])
    rows = [_result(result) for result in results]
    return csv_text(list(rows[0]), [list(row.values()) for row in rows])


def _menzies(study: MenziesStudy) -> dict[str, object]:
    # mccabe is a fixed rule, so selection leaves it alone.
    chosen = [study.of(learner, BEST) or study.of(learner, ALL) for learner in study.learners]
    document: dict[str, object] = {
        "protocol": "menzies",
        "repeats": study.repeats,
        "folds": study.folds,
        "seed": study.seed,
        "datasets": [_dataset(data) for data in study.datasets],
        "results": [_result(result) for of_one_set in zip(*chosen, strict=True) for result in of_one_set],
        "deltas": {measure: [asdict(row) for row in chart] for measure, chart in study.charts.items()},
    }
    if study.choices:
        document["selection"] = {
            "datasets": [_choice(choice) for choice in study.choices],
            "results": [_result(result) for result in study.results],
            "deltas": {"balance": [asdict(row) for row in study.subset_chart]},
        }
    return document


def _choice(choice: Choice) -> dict[str, object]:
    return {
        "dataset": choice.dataset,
        "best": choice.best,
        "share_of_folds": choice.share,
        "iterative_size": choice.iterative_size,
        "info_gain": [{"attribute": name, "mean": mean, "sd": sd} for name, mean, sd in choice.gains],
    }


def _herzig(study: HerzigStudy) -> dict[str, object]:
    return {
        "protocol": "herzig",
        "repeats": study.splits,
        "seed": study.seed,
        "datasets": [
            {
                **_dataset(release.dataset),
                "correlations": {
                    "post_release": [asdict(row) for row in release.post_release],
                    "pre_release": [asdict(row) for row in release.pre_release],
                },
                "importance": [asdict(row) for row in release.importance],
                "delong": asdict(release.delong) if release.delong else None,
            }
            for release in study.releases
        ],
        "results": [_result(result) | {"recall": result.pd} for result in study.results],
        "milestones": [_result(result) | {"recall": result.pd} for result in study.milestones],
    }


def _dataset(data: Dataset) -> dict[str, object]:
    return {
        "dataset": data.name,
        "rows": len(data.y),
        "defective": int(data.y.sum()),
        "class": data.class_column,
        "attributes": data.attributes,
        "ignored": data.ignored,
    }


def _result(result: Result) -> dict[str, object]:
    values = {name: getattr(result, name) for name in _MEASURES}
    measures = {name: None if math.isnan(value) else value for name, value in values.items()}
    return {"dataset": result.dataset, "learner": result.learner, "attributes": result.attributes, **measures}
