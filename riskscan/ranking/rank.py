"""A change in, a ranking out."""

import math
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from riskscan.errors import RiskscanError
from riskscan.history.ledger import Ledger
from riskscan.learn.additive import probability
from riskscan.ranking.candidates import Candidate, Candidates, all_files, changed_files
from riskscan.ranking.changes import Change
from riskscan.ranking.failures import with_failures
from riskscan.ranking.levels import LEVELS, cuts_for, level_of, risk_of
from riskscan.ranking.model import Model, shipped_prior
from riskscan.ranking.plan.parts import parts_of, riskiest_line
from riskscan.ranking.pull_requests import locate_in_branch
from riskscan.ranking.reasons import reasons_for
from riskscan.ranking.results import RankedFile, Ranking
from riskscan.ranking.training.cached import edit_model, file_model
from riskscan.ranking.workspace import Workspace


class Scored(NamedTuple):
    candidate: Candidate
    terms: dict[str, float]
    log_odds: float


class Assessment(NamedTuple):
    """Everything behind a ranking."""

    change: Change
    ledger: Ledger
    model: Model
    candidates: Candidates
    scored: list[Scored]
    """Riskiest first."""
    cuts: Sequence[float]


def assess(workspace: Workspace, change: Change, *, alerts_only: bool = False) -> Assessment:
    """With `alerts_only`, files that can be neither high nor at the gate are dropped before they are measured."""
    ledger = workspace.ledger()
    if change.kind == "all":
        # Fitting takes one core, so it is best done while lizard has the others. The model is then cached.
        candidates = all_files(
            workspace, ledger, change.head, meanwhile=lambda: file_model(workspace, ledger)
        )
        model = file_model(workspace, ledger)
    else:
        model = edit_model(workspace, ledger)
        if change.old and not workspace.gaps.is_everything:
            workspace.replay.carry(ledger, change.old)
        may_alert = partial(_may_alert, model, model.cuts[change.kind], workspace.settings.fail_on)
        candidates = changed_files(
            workspace, ledger, change, may_alert if alerts_only and not model.log_nb else None
        )
    if not model.additive.curves:
        groups = ",".join(workspace.settings.attributes)
        raise RiskscanError(f"The attributes {groups} say nothing about these files; add static or history.")
    candidates = with_failures(workspace, ledger, change, candidates)
    scored = sorted(
        (score(model, file) for file in candidates.files), key=lambda s: (-s.log_odds, s.candidate.path)
    )
    if change.kind == "all":
        usual = shipped_prior().scores["all"]
        if model.log_nb:
            from riskscan.ranking.paper.scoring import shipped_fit

            usual = shipped_fit().scores["all"]
        cuts = cuts_for([each.log_odds for each in scored], workspace.settings.alert_rate, usual)
        return Assessment(change, ledger, model, candidates, scored, cuts)
    return Assessment(change, ledger, model, candidates, scored, model.cuts[change.kind])


def _may_alert(model: Model, cuts: Sequence[float], gate: str | float | None, file: Candidate) -> bool:
    risk = risk_of(model.additive.highest_log_odds(file.values))
    return level_of(risk, cuts) in ("high", gate) or (isinstance(gate, float) and risk >= gate)


def score(model: Model, candidate: Candidate) -> Scored:
    if model.log_nb:
        from riskscan.ranking.paper.scoring import score_log_nb

        return Scored(*score_log_nb(model.log_nb, model.evidence.by_function, candidate))
    terms = {
        curve.name: curve.term(candidate.values.get(curve.name, math.nan)) for curve in model.additive.curves
    }
    return Scored(candidate, terms, model.additive.intercept + sum(terms.values()))


def to_ranking(workspace: Workspace, assessment: Assessment, paths: Sequence[str] = ()) -> Ranking:
    """`paths` narrow the list to those files and folders, given from the root. They change no file's score."""
    scored = [each for each in assessment.scored if is_within(each.candidate.path, paths)]
    files = [_ranked_file(assessment, each) for each in scored]
    if assessment.change.branch_tip:
        locate_in_branch(workspace.commits.differ, assessment.change, files)
    skipped = [each for each in assessment.candidates.skipped if is_within(each.path, paths)]
    unjudged = [path for path in assessment.candidates.unjudged if is_within(path, paths)]
    all_clean = math.prod(1 - probability(each.log_odds) for each in scored)
    return Ranking(
        kind=assessment.change.kind,
        description=assessment.change.description,
        risk=float(f"{1 - all_clean:.6g}"),
        level="high" if unjudged else files[0].level if files else "low",
        files=files,
        skipped=skipped,
        learner=workspace.settings.learner,
        attributes=workspace.settings.attributes,
        evidence=assessment.model.evidence,
        cuts={level: risk_of(cut) for level, cut in zip(LEVELS, assessment.cuts, strict=False)},
        notes=workspace.notes + _unmatched(assessment, paths),
        unjudged=unjudged,
        is_fallback=assessment.change.is_fallback,
        is_narrowed=len(scored) < len(assessment.scored) or len(skipped) < len(assessment.candidates.skipped),
    )


def is_within(path: str, paths: Sequence[str]) -> bool:
    return not paths or any(each in (".", path) or path.startswith(f"{each}/") for each in paths)


def not_in_change(change: Change, path: str) -> str:
    if change.kind == "all":
        return f"{path} is not among the files at HEAD; check the path, or commit it."
    return f"{path} is not in the change ({change.description}); check the path, or use --all for unchanged files."


def _unmatched(assessment: Assessment, paths: Sequence[str]) -> list[str]:
    files, skipped = assessment.candidates.files, assessment.candidates.skipped
    known = [file.path for file in files] + [each.path for each in skipped]
    strangers = (path for path in paths if path != "." and not any(is_within(each, [path]) for each in known))
    return [not_in_change(assessment.change, path) for path in strangers]


def _ranked_file(assessment: Assessment, scored: Scored) -> RankedFile:
    file, risk = scored.candidate, risk_of(scored.log_odds)
    model = assessment.model
    if model.log_nb and model.evidence.by_function:
        from riskscan.ranking.paper.reasons import paper_reasons

        reasons = paper_reasons(model.log_nb.gaussians, file, scored.terms)
    else:
        reasons = reasons_for(
            file, scored.terms, model.additive, assessment.ledger, assessment.candidates.day
        )
    lines, line = int(file.values["file_lines"]), 1
    if file.edit:
        lines = file.edit.shape.added + file.edit.shape.removed
        line = riskiest_line(parts_of(file, assessment.ledger, assessment.candidates.day))
    return RankedFile(
        file.path,
        risk,
        level_of(risk, assessment.cuts),
        reasons,
        lines,
        line,
        file.metrics and file.metrics.problem,
    )
