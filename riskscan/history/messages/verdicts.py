"""Tell bug fixes from other commits by their messages: rules where they are sure, then a classifier."""

import re
from functools import lru_cache
from typing import NamedTuple

from riskscan.history.messages.chores import chore_topic, label_topic, only_adds_debug_output
from riskscan.history.messages.classifier import (
    Weights,
    features_of,
    probability,
    shipped_weights,
    strongest_sign,
)
from riskscan.history.messages.merges import read_merge
from riskscan.history.messages.reading import Subject, read_subject, split_message
from riskscan.history.messages.words import group_of, signs_in, vocabulary


class Verdict(NamedTuple):
    """`confidence` is the probability that the commit is a bug fix, whichever way the verdict went."""

    is_fix: bool
    reason: str
    confidence: float


class Reading(NamedTuple):
    """A message taken apart. For a merge, these are the parts of its pull request."""

    subject: Subject
    signs: dict[str, str]
    body: str
    branch: str
    upkeep: str
    """The upkeep that it is wholly about, if any."""


# Below a half, since F1 is highest near half its own value.
FIX_THRESHOLD = 0.42

_BOT = re.compile(
    r"\[bot\]|[\w ][ _-]bot ?<|^bot ?<|<(?:[\w.]+[_-])?bot@|\b(?:dependabot|renovate(?:bot)?|greenkeeper(?:io)?"
    r"|github[- ]actions?|pre-commit-ci|imgbot(?:app)?|semantic-release|scala[- ]steward|snyk-bot|pyup)\b",
    re.I,
)
_REVERT = re.compile(r"(?:partial(?:ly)? )?(?:revert(?:s|ed|ing)?|back(?:ed|ing)? ?out)(?![\w-])", re.I)
_RELAND = re.compile(r"""revert:? ["']?revert\b(?!:? ["']?revert\b)|re-?(?:apply|land)\b""", re.I)
_FIX_BRANCH = re.compile(
    r"(?:^|/)(?:(?:bug|hot)-?fix(?:es)?|fix(?:es)?|bugs?)[/_-]|[_-](?:bug)?fix(?:es)?$", re.I
)
_FIX_TYPES = vocabulary(
    "fix||es|ed bug bugfix||es bug+fix hotfix regression fixed+# \U0001f41b \U0001f691 ambulance"
)
_KIND_OF_TYPE = {
    label: kind
    for kind, labels in {
        "feature": "feat feature enh enhancement sparkles \u2728",
        "refactor": "refactor refactoring refact cleanup maint mnt dep depr recycle \u267b",
        "performance": "perf zap \u26a1",
        "chore": """chore||s doc||s documentation style sty test||s tst ci build bld rel release deps typo l10n
            bench workflow memo \U0001f4dd""",
    }.items()
    for label in vocabulary(labels)
}
_KIND_OF_GROUP = {
    "feature": "feature",
    "refactor": "refactor",
    "performance": "performance",
    **dict.fromkeys(("release", "docs", "style", "test"), "chore"),
}


def judge_message(message: str, author: str = "") -> Verdict:
    """Whether a commit's message says that it fixes a bug. `author` is "Name <email>"."""
    if is_bot(author):
        return Verdict(False, "made by a bot", 0.02)
    reading = read_message(message)
    return verdict_by_rule(reading) or verdict_by_wording(reading, shipped_weights())


@lru_cache(maxsize=1024)
def is_bot(author: str) -> bool:
    return bool(_BOT.search(author))


def is_revert(message: str) -> bool:
    """Whether the commit, or the pull request that it merges, undoes an earlier one."""
    return _reverts(read_message(message))


def change_kind(message: str) -> str:
    """One of "feature", "refactor", "performance", "chore" and "other". Bug fixes are "other"."""
    subject, signs, _, _, upkeep = read_message(message)
    declared = _declared_type(subject)
    if declared in _KIND_OF_TYPE:
        return _KIND_OF_TYPE[declared]
    if upkeep or only_adds_debug_output(subject, signs):
        return "chore"
    if declared or "fix" in signs or not subject.words:
        return "other"
    if "performance" in signs:
        return "performance"
    opening = _KIND_OF_GROUP.get(group_of(subject.words[0]))
    if opening in ("chore", "refactor"):
        return opening
    if "test" in signs or "docs" in signs or "style" in signs:
        return "chore"
    if opening:
        return opening
    return "refactor" if "refactor" in signs else "chore" if "release" in signs else "other"


@lru_cache(maxsize=1)  # a commit's verdict and its kind are asked for one after the other
def read_message(message: str) -> Reading:
    branch = ""
    if merge := read_merge(message):
        # The title of a release or of a catch-up merge sums up many commits, so it speaks for none of them.
        if merge.long_lived and merge.number is None:
            message = ""
        else:
            branch = merge.branch
            message = merge.text or _branch_as_subject(branch)
    line, body = split_message(message)
    subject = read_subject(line)
    signs = signs_in(subject.words)
    return Reading(subject, signs, body, branch, _upkeep(subject, signs))


def verdict_by_rule(reading: Reading) -> Verdict | None:
    """The verdicts that no classifier may overrule."""
    subject, signs = reading.subject, reading.signs
    if subject.text.startswith(("fixup!", "squash!", "amend!")):
        return Verdict(False, "amends unfinished work", 0.1)
    if _RELAND.match(subject.text):
        return Verdict(False, "brings back a reverted commit", 0.2)
    if _reverts(reading):
        return Verdict(True, "reverts an earlier commit", 0.7)
    declared = _declared_type(subject)
    if declared in _KIND_OF_TYPE:
        return Verdict(False, f'a "{declared}:" commit', 0.05)
    if topic := reading.upkeep:
        return Verdict(
            False, f"only fixes {topic}" if declared or "fix" in signs else f"only about {topic}", 0.1
        )
    if declared and declared != "fixed #":
        return Verdict(True, f'a "{declared}:" commit', 0.95)
    if not declared and only_adds_debug_output(subject, signs):
        return Verdict(False, "only about debug output", 0.1)
    return None


def verdict_by_wording(reading: Reading, weights: Weights) -> Verdict:
    subject, signs, body, branch, _ = reading
    features = features_of(subject, signs, body)
    chance = probability(features, weights)
    if "fixed #" in subject.labels:
        return Verdict(True, "the subject says it fixed a ticket", max(chance, 0.6))
    if "opens fix" in features and "fix" in signs:
        return Verdict(True, f'the subject says "{signs.get("crash", signs["fix"])}"', max(chance, 0.6))
    sign = strongest_sign(features, weights)
    if sign and chance >= FIX_THRESHOLD:
        return Verdict(True, sign, chance)
    if (
        _FIX_BRANCH.search(branch)
        and change_kind(subject.text) == change_kind(_branch_as_subject(branch)) == "other"
    ):
        return Verdict(True, "merges a branch named as a fix", max(chance, 0.6))
    # A fix is cited to people, so it needs words that can be quoted to them.
    reason = "the wording is more like other work" if sign else "nothing in the message speaks of a bug"
    return Verdict(False, reason, min(chance, FIX_THRESHOLD))


def _reverts(reading: Reading) -> bool:
    subject = reading.subject
    # "revert:" is a Conventional Commits type, but can also name a component that has such a command.
    return bool(_REVERT.match(subject.text)) or subject.labels[:1] == ["revert"]


def _declared_type(subject: Subject) -> str:
    return next((label for label in subject.labels if label in _FIX_TYPES or label in _KIND_OF_TYPE), "")


def _upkeep(subject: Subject, signs: dict[str, str]) -> str:
    labelled = (topic for label in subject.labels + subject.scopes if (topic := label_topic(label)))
    return next(labelled, "") or chore_topic(subject, signs)


def _branch_as_subject(branch: str) -> str:
    """Reads "feat/login-page" as "feat: login page", and a folder that is a person's name as a component."""
    *folders, name = branch.split("/")
    return ": ".join([*folders, re.sub(r"[-_]", " ", name)])
