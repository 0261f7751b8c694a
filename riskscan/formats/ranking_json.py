"""A ranking as JSON."""

from typing import Any

from riskscan.formats.machine import json_text
from riskscan.ranking.results import Budget, RankedFile, Ranking

FORMAT = 1


def render(ranking: Ranking, top: int | None) -> str:
    shown = ranking.files[:top]
    cited = {sha for file in shown for reason in file.reasons for sha in reason.commits}
    if ranking.lists_functions:
        cited.update(sha for file in shown for function in file.functions for sha in function.fixes)
    return json_text(
        {
            "format": FORMAT,
            "change": {
                "risk": ranking.risk,
                "level": ranking.level,
                "kind": ranking.kind,
                "description": ranking.description,
                "unjudged": ranking.unjudged,
            },
            "model": {
                "learner": ranking.learner,
                "attributes": ranking.attributes,
                **ranking.evidence._asdict(),
                "cuts": ranking.cuts,
            },
            "files": [file_fields(ranking, file) for file in shown],
            "skipped": [skipped._asdict() for skipped in ranking.skipped],
            "not_changed": not_changed(ranking),
            "budget": ranking.budget and _budget(ranking.budget),
            "fixes": {sha: fix._asdict() for sha, fix in ranking.fixes.items() if sha in cited},
        }
    )


def not_changed(ranking: Ranking) -> list[dict[str, Any]]:
    return [{**each._asdict(), "because": each.because} for each in ranking.not_changed]


def _budget(budget: Budget) -> dict[str, Any]:
    return {**budget._asdict(), "read": [reading._asdict() for reading in budget.read]}


def file_fields(ranking: Ranking, file: RankedFile) -> dict[str, Any]:
    return {
        "path": file.path,
        "risk": file.risk,
        "level": file.level,
        "lines": file.lines,
        "line": file.line,
        "reasons": [reason._asdict() for reason in file.reasons],
        "functions": [vars(function) for function in file.functions if ranking.lists_functions],
        "worsened": [
            {"function": it.name, "start": it.start, "before": it.complexity_before, "after": it.complexity}
            for it in file.worsened
        ],
        "ask": file.ask,
        "unmeasured": file.unmeasured,
    }
