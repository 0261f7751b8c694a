"""The model of Menzies, Greenwald and Frank (2007) on a repository's functions. Only fitting loads numpy."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from riskscan.attributes.static import touched_functions
from riskscan.history.ledger import Ledger
from riskscan.learn.gaussians import HAS_FUNCTION, Gaussians
from riskscan.ranking.workspace import Workspace
from riskscan.source.measure import ATTRIBUTE_NAMES, FileMetrics, FunctionMetrics

if TYPE_CHECKING:
    import numpy as np

LEAST_OF_EACH_CLASS = 20

Hunks = Sequence[Sequence[int]]


def fit_paper_model(workspace: Workspace, ledger: Ledger, size: int, day: float) -> Gaussians | None:
    """From what the ledger's first `size` commits knew on `day`. None if that is too little."""
    from riskscan.ranking.paper.rows import function_rows, past_files

    return fit_if_enough(*function_rows(past_files(workspace, ledger, size, day)), ATTRIBUTE_NAMES)


def fit_if_enough(x: "np.ndarray", y: "np.ndarray", names: Sequence[str]) -> Gaussians | None:
    from riskscan.learn.log_bayes import fit_gaussians

    return fit_gaussians(x, y, names) if min(y.sum(), (~y).sum()) >= LEAST_OF_EACH_CLASS else None


def riskiest_function(model: Gaussians, metrics: FileMetrics, hunks: Hunks | None) -> FunctionMetrics | None:
    """Of all the file's functions, or of those that `hunks` change. None if there are none."""
    functions = metrics.functions if hunks is None else touched_functions(metrics, hunks)
    return max(functions, key=lambda function: model.log_odds(function.attributes), default=None)


def function_values(model: Gaussians, metrics: FileMetrics, hunks: Hunks | None) -> dict[str, float]:
    """The values by which a file is judged: those of its riskiest function."""
    function = riskiest_function(model, metrics, hunks)
    values = dict.fromkeys(ATTRIBUTE_NAMES, math.nan) | (function.attributes if function else {})
    return values | {HAS_FUNCTION: math.nan if metrics.problem else function is not None}
