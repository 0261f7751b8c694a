"""Herzig's test metrics for files and components."""

from collections import defaultdict
from collections.abc import Sequence

from riskscan.experiments.metrics.scope import Scope, Unit
from riskscan.git.presence import find_commits
from riskscan.testruns.integration import Stretch
from riskscan.testruns.matching import match_results
from riskscan.testruns.metrics import ChangeMeter, ChangeMetrics, aggregate
from riskscan.testruns.store import Store
from riskscan.testruns.verdicts import judge

SHOWN = {
    "tp_failures_sum": "Real failures",
    "fp_failures_sum": "False alarms",
    "bug_changes": "Bug changes",
    "max_fp_burst_g2_b1_max": "Alarm burst",
    "reviews": "Reviews",
}
_TIME_TO_RUN = 86400
"""Seconds after the end of a period within which a run on one of its commits still belongs to it."""


def herzig_values(scope: Scope, units: Sequence[Unit]) -> list[dict[str, float]]:
    """A change to several files of a component counts once for it."""
    workspace = scope.workspace
    ledger, contents = workspace.replay.to(scope.commit), Store(workspace.repository).open()
    stretch = Stretch(workspace.commits, workspace.rules, ledger, ledger.totals.start, ledger.totals.size)
    results = [each for each in contents.results() if each.known_from <= scope.period.end + _TIME_TO_RUN]
    matches, _ = match_results(stretch.graph, results, len(stretch.records))
    drafts = find_commits(workspace.repository, (match.result.commit for match in matches if match.is_draft))
    judged = judge(stretch.graph, matches, contents, contents.overrules(), drafts)

    meter, is_in_period = ChangeMeter(stretch.graph, contents), scope.period.includes(scope)
    by_file: dict[int | None, dict[int, ChangeMetrics]] = defaultdict(dict)
    for change in stretch.integrations(matches, judged):
        if is_in_period(stretch.records[change.commit].sha):
            metrics = meter.measure(change)
            for file in stretch.files(change.commit):
                by_file[file][change.commit] = metrics
    if not any(metrics.values for changes in by_file.values() for metrics in changes.values()):
        workspace.note(
            "No stored test run tested these changes; use `riskscan tests import` or `tests pull`."
        )

    def changes_to(unit: Unit) -> list[ChangeMetrics]:
        own = (by_file[ledger.file_numbers.get(file.path)] for file in unit.files)
        return list({commit: metrics for changes in own for commit, metrics in changes.items()}.values())

    return [aggregate(changes_to(unit)) for unit in units]
