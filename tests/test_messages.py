import random
from collections import defaultdict

import pytest

from riskscan.history.messages.culprits import named_culprits
from riskscan.history.messages.merges import merges_long_lived_branch, pull_request_number
from riskscan.history.messages.verdicts import (
    change_kind,
    is_bot,
    is_revert,
    judge_message,
    read_message,
    verdict_by_rule,
    verdict_by_wording,
)

ALWAYS_FIXES = [
    "Fix crash in parser",
    "fix",
    "fix: handle empty input",
    "fix(compiler)!: preserve comments",
    "fix(parser): crash on nested comments",
    "Fix: add the missing lock",
    "BUG: wrong dtype for empty frames",
    "[BUGFIX] Keep the query string",
    "\U0001f41b Keep the query string",
    "Fixed #123 -- Made QuerySet.count() respect slices.",
    "Fixed #123 -- Added quoting to table names.",
    "PROJ-12. Fix lock order in Session (#44)",
    "http: fix date formatting",
    "libsoup-2.4: fix the return type of get_header",
    "Fix comment parsing",
    "Fix typo that caused a crash",
    "Fix typo and a memory leak",
    "Fix spurious deprecation warning",
    "Fix crash when collecting tests",
    "Fix race in the scheduler that made TestLogin fail",
    "Fix teardown of parametrized fixture",
    "Fix login and add tests",
    'Revert "Add a cache"\n\nThis reverts commit 1234567abcdef.',
    "revert: feat(core): add a cache",
    "Merge pull request #5 from ann/patch-1\n\nFix crash in parser",
    "Merge pull request #5 from ann/fix/login",
    "Merge branch 'hotfix/login' into develop",
    "Merge branch 'bugfix/PROJ-1-login'\n\n* bugfix/PROJ-1-login:\n  add tests",
    "Merge branch 'login' into 'main'\n\nFix login\n\nSee merge request group/app!7",
    "Merged in login (pull request #7)\n\nFix login\n\nApproved-by: Ann",
    "Merge pull request #7 in APP/web from bugfix/login to master\n\n* commit 'abc1234':\n  wip",
    "Merged PR 7: Fix login",
    'Merge "Fix login" into main',
    "Merge pull request 'Fix login' (#7) from ann/app:login into main",
    "Merge #7\n\n7: Fix login r=ann a=bob\n\nCo-authored-by: Bob",
    "Auto merge of #7 - ann:login, r=bob\n\nFix login",
]
NEVER_FIXES = [
    "",
    "fix typo",
    "Fix a few typos in the parser",
    "Typo fixes",
    "fix: typo",
    "fix: update docs",
    "fix(deps): update dependency left-pad to v2",
    "fix(docs): describe the crash handler",
    "Fixed #123 -- Fixed typo in docs/index.txt.",
    "fix build warning",
    "Fix unused variable warnings on Windows",
    "fix tests",
    "Fix failing unit tests",
    "Fix test failure on macOS",
    "Fix flaky TestLogin",
    "Fix data race in tests",
    "fix CI",
    "fix lint",
    "Fix lint errors and formatting",
    "fix formatting",
    "Fix merge conflicts",
    "Fix broken link in README",
    "README.md: fix the install command",
    "fixture",
    "add prefix",
    "add debug logging",
    "Add debug logging for failed logins",
    "Use a fixed-size buffer",
    "Use a fixed size buffer",
    "Add --fix and rename fix_path()",
    "Add a regression test for the crash",
    "feat: recover from crashes\n\nFixes #12",
    "ENH: fix the seed by default",
    "DOC: fix wrong example",
    "chore: fix crash in release script",
    "fixup! Fix crash in parser",
    'Revert "Revert "Add a cache""',
    "Add export (#9)\n\n* add export\n\n* fix lint\n\n* fix crash\n\nit crashed on empty input",
    "Add export\n\nCloses #12",
    "Merge pull request #5 from ann/fix/readme\n\nFix typo",
    "Merge pull request #5 from ann/fix-typo",
    "Merge pull request #5 from ann/fix/export\n\nfeat: export",
    "Merge pull request #5 from bugfixer/export",
    "Merge branch 'export'\n\n* export:\n  Fix crash\n  Add export",
    "Merge branch 'maint'\n\nFix crash in parser",
    "Merge branch 'main' into fix/login",
]


def judge_with_every_weight(message, weight):
    class Constant(defaultdict):
        def get(self, key, default=None):
            return weight

    reading = read_message(message)
    return verdict_by_rule(reading) or verdict_by_wording(reading, Constant())


@pytest.mark.parametrize("message", ALWAYS_FIXES)
def test_is_a_fix_whatever_the_classifier_says(message):
    for verdict in judge_message(message), judge_with_every_weight(message, -9):
        assert verdict.is_fix and verdict.confidence > 0.5, verdict


@pytest.mark.parametrize("message", NEVER_FIXES)
def test_is_no_fix_whatever_the_classifier_says(message):
    for verdict in judge_message(message), judge_with_every_weight(message, 9):
        assert not verdict.is_fix and verdict.confidence < 0.5, verdict


@pytest.mark.parametrize(
    ("message", "is_fix", "reason"),
    [
        ("Fix crash in parser", True, 'the subject says "crash"'),
        ("fix(core): keep order", True, 'a "fix:" commit'),
        ("fix typo", False, "only fixes a typo"),
        ("APP-9. Server deadlocks when a session expires", True, 'the subject says "deadlocks"'),
        ("APP-9. Listing shows the wrong state", True, 'the subject says "wrong"'),
        (
            "socks: print addresses in brackets\n\nFixes #12\nCloses #13",
            True,
            "the message says it fixes an issue",
        ),
        (
            "netrc: read long lines\n\nRegression from 3b43a05e00",
            True,
            "names the change that caused the bug",
        ),
        ("socks: print addresses in brackets\n\nCloses #13", False, "nothing in the message speaks of a bug"),
        ("Rework the cache\n\nAlso fix a typo.", False, "nothing in the message speaks of a bug"),
        ("Add an error page", False, "the wording is more like other work"),
    ],
)
def test_verdicts_come_with_reasons(message, is_fix, reason):
    assert judge_message(message)[:2] == (is_fix, reason)
    assert judge_message(message.replace("\n", "\r\n"))[:2] == (is_fix, reason)


@pytest.mark.parametrize(
    ("author", "expected"),
    [
        ("dependabot[bot] <1+dependabot[bot]@users.noreply.github.com>", True),
        ("Renovate Bot <bot@renovateapp.com>", True),
        ("release-bot <release@example.com>", True),
        ("GitHub Actions <actions@github.com>", True),
        ("Ann Abbot <talbot@example.com>", False),
        ("Bot Nguyen <nguyen@robot.example>", False),
        ("", False),
    ],
)
def test_bots(author, expected):
    assert is_bot(author) == expected
    assert judge_message("Fix crash", author).is_fix != expected


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ('Revert "Add a cache"', True),
        ("cache: revert the new eviction order", True),
        ('Merge pull request #6 from org/revert-5-cache\n\nRevert "Add a cache"', True),
        ("Add a revert button", False),
        ("revert_changes() takes a path", False),
    ],
)
def test_reverts(message, expected):
    assert is_revert(message) == expected


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ('Fixes: 3FC5CA2F6352 ("kni: initial import")', ["3fc5ca2f6352"]),
        ("A regression from abc1234, introduced in\ncommit def5678.", ["abc1234", "def5678"]),
        ("Broken by abc1234 and def5678", ["abc1234", "def5678"]),
        ("This reverts commit " + "ab" * 32 + ".", ["ab" * 32]),
        ("Follow-up to abc1234 #11922\nFollow-up to abc1234", ["abc1234"]),
        ("Introduced in https://github.com/org/app/commit/abc1234def", ["abc1234def"]),
        ("Regression from https://gitlab.com/org/app/-/commit/abc1234.", ["abc1234"]),
        ("Fix crash\n\n(cherry picked from commit abc1234)", []),
        ("Fixed in abc1234. See def5678. Fixes #1234567", []),
        ("Fixes: abc123", []),
        ("Fix defaced output", []),
    ],
)
def test_named_culprits(message, expected):
    assert named_culprits(message) == expected


@pytest.mark.parametrize(
    ("message", "kind"),
    [
        ("feat(ui): dark mode", "feature"),
        ("Add support for proxies", "feature"),
        ("Merge pull request #5 from ann/feature/proxies", "feature"),
        ("MAINT: one parser", "refactor"),
        ("Simplify the parser", "refactor"),
        ("Make lookups faster", "performance"),
        ("Bump jline to 3.29.0", "chore"),
        ("Rename Session to Client", "chore"),
        ("Add tests for proxies", "chore"),
        ("fix typo", "chore"),
        ("Fix crash in parser", "other"),
        ("", "other"),
    ],
)
def test_change_kind(message, kind):
    assert change_kind(message) == kind


@pytest.mark.parametrize(
    ("message", "long_lived", "number"),
    [
        ("Merge branch 'master' into login", True, None),
        ("Merge branch 'develop'", True, None),
        ("Merge branch '2.1'", True, None),
        ("Merge branch '3.0.x' into main", True, None),
        ("Merge branch 'release/1.2.0'", True, None),
        ("Merge branch 'maint-2.39' into maint", True, None),
        ("Merge remote-tracking branch 'origin/1.6.1-SNAPSHOT'", True, None),
        ("Merge remote-tracking branch 'ann/master' into login", True, None),
        ("Merge tag 'v1.2' into develop", True, None),
        ("Merge branch 'unstable' of github.com:org/app", True, None),
        ("Merge branch 'login' of github.com:org/app into login", True, None),
        ("Merge branch 'develop' into 'main'\n\nRelease\n\nSee merge request group/app!7", True, 7),
        ("Merge pull request #5 from org/develop", True, 5),
        ("Merge pull request #5 from org/release-1.2", True, 5),
        ("Merge pull request #5 from someone/master", False, 5),
        ("Merge pull request #5 from ann/fix-1.2", False, 5),
        ("Merge pull request #5 from ann/release-notes", False, 5),
        ("Merge branch '1234' into main", False, None),
        ("Merge branch 'hotfix/1.2.1'", False, None),
        ("Merge branch 'login' into develop", False, None),
        ("Merged in login (pull request #7)", False, 7),
        ("Pull request #7: Login\n\nMerge in APP/web from login to master", False, 7),
        ("Add login (#12)\n\n* see (#3)", False, 12),
        ("Add login\n\nSee merge request group/app!7", False, 7),
        ("Merge the two parsers (#12)", False, 12),
        ("Fix #12", False, None),
    ],
)
def test_merges(message, long_lived, number):
    assert merges_long_lived_branch(message) == long_lived
    assert pull_request_number(message) == number


def test_any_text_gets_a_sound_verdict():
    pieces = " ".join(ALWAYS_FIXES + NEVER_FIXES).split(" ") + list("\n\r\0:([\"'#/\udc80\u0130\u00b2")
    rng = random.Random(1)
    for _ in range(3000):
        message = rng.choice([" ", " ", ""]).join(rng.choices(pieces, k=rng.randrange(12)))
        verdict = judge_message(message)
        assert 0 <= verdict.confidence <= 1 and verdict.reason.isprintable() and 0 < len(verdict.reason) < 60
        assert change_kind(message) in ("feature", "refactor", "performance", "chore", "other")
        assert all(culprit in message.lower() for culprit in named_culprits(message))
        assert not merges_long_lived_branch(message) or "merge" in message.lower()
