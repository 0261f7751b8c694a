"""A repository with a CI system, whose runs go straight into the test store."""

from riskscan.git.repository import Repository
from riskscan.testruns import layout
from riskscan.testruns.records import Case, Context, Result
from riskscan.testruns.store import Store

ABSENT = "ab" * 20
TESTS = ("test_retry", "test_other", "test_third", "test_fourth")


class CI:
    def __init__(self, repo):
        self.repo, self.head, self.count = repo, None, 0
        self.results, self.names = [], {}

    def change(self, message, *paths, days=1):
        self.count += 1
        files = {path: f"value = compute({self.count}, {path!r})\n" for path in paths}
        self.head = self.repo.commit(message, files, days=days), self.repo.clock
        return self.head[0]

    def run(self, *failed, tests=TESTS, branch="", architecture="", language="", **fields):
        """A run on HEAD, a little after the one before. `tests` is None for a gate that lists none."""
        self.count += 1
        names = layout.add_names(self.names, (("Net", test, "") for test in tests)) if tests else None
        is_known = self.head and self.head[1] == self.repo.clock
        result = Result(
            run=str(self.count),
            attempt=1,
            commit=self.head[0] if is_known else self.repo.git("rev-parse", "HEAD"),
            pull_request=None,
            time=self.repo.clock + self.count,
            gate="unit",
            context=Context(branch, architecture, "", language),
            outcome="failed" if failed else "passed",
            failures=tuple(sorted(Case("Net", test, "", "failed") for test in failed)),
            names=names,
        )._replace(**fields)
        self.results.append(result)
        return result.run

    def store(self):
        Store(Repository.discover(self.repo.path)).add(self.results, self.names)
        self.results = []
