"""A trained model as it is cached, and the prior that ships with the package. Needs no numpy."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from riskscan.attributes.edits import CHANGE_NAMES, HISTORY_NAMES
from riskscan.attributes.files import FILE_NAMES
from riskscan.attributes.static import EDIT_STATIC_NAMES, FILE_STATIC_NAMES
from riskscan.learn.additive import AdditiveModel
from riskscan.learn.gaussians import LogNb

PRIOR_FILE = Path(__file__).with_name("prior.json")

EDIT_GROUPS = {"static": EDIT_STATIC_NAMES, "change": CHANGE_NAMES, "history": HISTORY_NAMES}
FILE_GROUPS = {"static": (*FILE_STATIC_NAMES, "file_lines"), "history": FILE_NAMES}


class Evidence(NamedTuple):
    """How much a model was learned from."""

    commits: int = 0
    rows: int = 0
    buggy_rows: int = 0
    prior_share: float = 1.0
    """Roughly how much of each curve is the prior's rather than this repository's."""
    by_function: bool = False
    """Whether the rows are functions, as in the 2007 paper's model."""


class Model(NamedTuple):
    additive: AdditiveModel
    cuts: Mapping[str, Sequence[float]]
    """The log-odds at which a file is high, and medium, for each kind of change."""
    delay: Sequence[float]
    evidence: Evidence
    log_nb: LogNb | None = None
    """What scores files under `--learner log-nb`; `additive` then only sums it up."""

    @classmethod
    def from_json(cls, fields: Sequence[Any]) -> "Model":
        additive, cuts, delay, evidence, log_nb = fields
        log_nb = LogNb.from_json(log_nb) if log_nb else None
        return cls(AdditiveModel.from_json(additive), cuts, delay, Evidence(*evidence), log_nb)


class Prior(NamedTuple):
    edits: AdditiveModel
    files: AdditiveModel
    delay: Sequence[float]
    scores: Mapping[str, Sequence[float]]
    """For each kind of change, and for whole files, the percentiles 0 to 100 of the highest log-odds."""

    @classmethod
    def from_json(cls, fields: Sequence[Any]) -> "Prior":
        edits, files, delay, scores = fields
        return cls(AdditiveModel.from_json(edits), AdditiveModel.from_json(files), delay, scores)


@cache
def shipped_prior() -> Prior:
    return Prior.from_json(json.loads(PRIOR_FILE.read_bytes()))


def names_in(groups: Mapping[str, Sequence[str]], wanted: Sequence[str]) -> list[str]:
    return list({name: None for group, names in groups.items() if group in wanted for name in names})
