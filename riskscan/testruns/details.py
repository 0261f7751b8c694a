"""Which run a report belongs to: from the user's options, else from the CI system's environment."""

import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

from riskscan.ci import github_event, is_github, is_gitlab


@dataclass(frozen=True)
class RunDetails:
    """Named as the options and the CSV columns are. None is 'not given'."""

    run: str | None = None
    attempt: int | None = None
    commit: str | None = None
    pull_request: int | None = None
    gate: str | None = None
    branch: str | None = None
    architecture: str | None = None
    build_type: str | None = None
    language: str | None = None
    time: str | None = None
    outcome: str | None = None

    def given(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value is not None}

    def with_defaults(self, environment: Mapping[str, str]) -> "RunDetails":
        if is_github(environment):
            return replace(_github(environment), **self.given())
        if is_gitlab(environment):
            return replace(_gitlab(environment), **self.given())
        return self


def _github(environment: Mapping[str, str]) -> RunDetails:
    get, event = environment.get, github_event(environment)
    if earlier := event.get("workflow_run"):
        # How a fork's reports are imported with write rights: they belong to the run that set this one off.
        return RunDetails(
            run=str(earlier["id"]),
            attempt=earlier.get("run_attempt"),
            commit=earlier.get("head_sha"),
            pull_request=next((request["number"] for request in earlier.get("pull_requests") or ()), None),
            gate=earlier.get("name"),
            branch=earlier.get("head_branch"),
        )
    request = event.get("pull_request") or {}
    in_ref = re.match(r"refs/(?:pull/|heads/gh-readonly-queue/.+/pr-)([0-9]+)", get("GITHUB_REF", ""))
    return RunDetails(
        run=get("GITHUB_RUN_ID"),
        attempt=_number(get("GITHUB_RUN_ATTEMPT")),
        # For a pull request GITHUB_SHA is a trial merge, which no other clone will ever have.
        commit=request.get("head", {}).get("sha") or get("GITHUB_SHA"),
        pull_request=request.get("number") or (int(in_ref[1]) if in_ref else None),
        gate=get("GITHUB_JOB"),
        branch=get("GITHUB_HEAD_REF") or get("GITHUB_REF_NAME"),
        architecture="-".join(filter(None, (get("RUNNER_OS"), get("RUNNER_ARCH")))),
    )


def _gitlab(environment: Mapping[str, str]) -> RunDetails:
    get = environment.get
    return RunDetails(
        run=get("CI_PIPELINE_ID"),
        attempt=_number(get("CI_JOB_ID")),  # tries are not numbered, but each has a higher id
        commit=get("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA") or get("CI_COMMIT_SHA"),
        pull_request=_number(get("CI_MERGE_REQUEST_IID")),
        gate=re.sub(r" \d+/\d+$", "", get("CI_JOB_NAME", "")),  # "test 2/5" is a shard of "test"
        branch=get("CI_MERGE_REQUEST_SOURCE_BRANCH_NAME") or get("CI_COMMIT_REF_NAME"),
        architecture=get("CI_RUNNER_EXECUTABLE_ARCH"),
    )


def _number(text: str | None) -> int | None:
    return int(text) if text and text.isdecimal() else None
