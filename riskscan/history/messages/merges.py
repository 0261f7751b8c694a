"""Read the messages that git and the code hosts write for merges and squashes."""

import re
from functools import lru_cache
from typing import NamedTuple

# Host-written subjects are short. The cap keeps every pattern here cheap on any input.
_LONGEST_SUBJECT = 400

_PULL_REQUEST = re.compile(
    r"(?:Merge )?(?:pull request|PR) #(?P<number>\d{1,9})"
    r"(?: in \S+)?(?: from (?P<branch>\S+)(?: to (?P<target>\S+))?)?[:.]?\s*(?P<title>.*)",
    re.I,
)
_BITBUCKET_CLOUD = re.compile(r"Merged in (?P<branch>\S+)(?: \(pull request #(?P<number>\d{1,9})\))?$")
_AZURE = re.compile(r"Merged PR (?P<number>\d{1,9}):\s*(?P<title>.*)")
_GITEA = re.compile(
    r"Merge pull request '(?P<title>.*)' \(#(?P<number>\d{1,9})\) from (?P<branch>\S+) into (?P<target>\S+)"
)
_GERRIT = re.compile(r'Merge "(?P<title>.*)"(?: into (?P<target>\S+))?')
_HOMU = re.compile(r"(?:Auto|Rollup) merge of #(?P<number>\d{1,9})(?: [-:] (?P<branch>[^\s,]+))?.*", re.I)
_BORS = re.compile(r"Merge #(?P<number>\d{1,9})(?: #\d+)*(?::\s*(?P<title>.*))?$")
_GIT = re.compile(
    r"Merged? (?:(?P<tag>tags?)|(?P<remote>remote[- ]tracking |remote )?branch(?:es)?|commit) "
    r"['\"]?(?P<branch>[^\s'\"]+)['\"]?(?:.*? of (?P<url>\S+))?(?:.*? into ['\"]?(?P<target>[^\s'\"]+))?.*",
    re.I,
)
_BY_HAND = re.compile(
    r"Merged? (?:from |with |in )?['\"]?(?P<branch>[^\s'\"]+)['\"]?(?: branch)?"
    r"(?: (?:back )?(?:into|to) ['\"]?(?P<target>[^\s'\"]+)['\"]?(?: branch)?)?$",
    re.I,
)
_FORMS = (_GITEA, _PULL_REQUEST, _BITBUCKET_CLOUD, _AZURE, _GERRIT, _HOMU, _BORS, _GIT, _BY_HAND)

_GITLAB_TRAILER = re.compile(r"^(?:See merge request|Part-of:) <?\S*?(?:!|/merge_requests/)(\d{1,9})\b", re.M)
_SQUASH_SUFFIX = re.compile(r"\((?:pull request #|GH-|#|!)(\d{1,9})\)\.?$")
_BORS_DECORATION = re.compile(r"^\d+: | r=\S+ a=\S+")
# What may follow a merge's subject without being a title.
_NOT_A_TITLE = re.compile(
    r"\* |# |Conflicts:|See merge request|Merge in \S+ from|Squashed commit of|[A-Za-z]+(?:-[A-Za-z]+)+: "
)

_MAINLINE = re.compile(r"(?:master|main|trunk|default)$", re.I)
_LONG_LIVED = re.compile(
    r"(?:dev|devel|develop|development|next|unstable|features|staging|stage|prod|production|upstream|integration"
    r"|(?:release|releases|rel|stable|maint|maintenance|support|lts)(?:[-_/.]?(?:v?\d|branch).*)?"
    r"|(?:branch[-_/]?|v|[a-z]+[-_/]v?(?=\d+\.))?\d+(?:[._](?:\d+|x))+"
    r"(?:[-_.]?(?:x|stable|maint|maintenance|lts|release|snapshot|branch|dev|fixes|(?:rc|alpha|beta)\d*))?"
    r"|(?:branch[-_/]?|v)\d+|\d+(?:-\d+)*-(?:stable|maint|maintenance|lts|release))$",
    re.I,
)
_TOPIC_WITH_VERSION = re.compile(r"(?:fix|bugfix|hotfix|bump|update|upgrade|support|drop|python)[-_/]", re.I)
_REMOTE = re.compile(r"^(?:refs/)?(?:remotes/[^/]+|heads|origin|upstream)/")


class Merge(NamedTuple):
    """What a merge's message tells. `text` is the pull request's title and description; it may be empty."""

    text: str
    branch: str
    number: int | None
    long_lived: bool


@lru_cache(maxsize=64)  # a batch of commits is asked several things in turn
def read_merge(message: str) -> Merge | None:
    """The parts of a merge's message, or None if it has none of the known forms."""
    subject, _, body = message.lstrip().partition("\n")
    subject = subject[:_LONGEST_SUBJECT].rstrip()
    if not subject[:12].lower().startswith(("merge", "auto merge", "rollup merge", "pull request")):
        return None
    found = next((match for form in _FORMS if (match := form.match(subject))), None)
    if found is None:
        return None
    parts = found.groupdict("")
    text = body.strip()
    if parts.get("title"):
        text = f"{parts['title']}\n\n{text}"
    elif _NOT_A_TITLE.match(text):
        text = ""
    elif found.re is _BORS:
        text = _BORS_DECORATION.sub("", text)
    digits = parts.get("number") or _gitlab_number(body)
    number = int(digits) if digits else None
    branch = _REMOTE.sub("", parts.get("branch", "").rpartition(":")[2], count=1)
    names_owner = found.re is _PULL_REQUEST and not parts["target"]
    if names_owner or (parts.get("remote") and not _REMOTE.match(parts["branch"])):
        branch = branch.partition("/")[2] or branch
    # A contributor often works on their fork's main branch, and only a fork's owner is written down.
    maybe_fork = (
        number is not None and (names_owner or found.re is _HOMU or ":" in parts["branch"])
        if branch
        else False
    )
    long_lived = (
        bool(parts.get("tag"))
        or _is_long_lived(branch, maybe_fork)
        or (number is None and _is_pull_of_same_branch(branch, parts))
    )
    return Merge(text, branch, number, long_lived)


def merges_long_lived_branch(message: str) -> bool:
    """Whether a merge brings in a mainline, a release branch or a tag, rather than one piece of work."""
    merge = read_merge(message)
    return merge is not None and merge.long_lived


def pull_request_number(message: str) -> int | None:
    """The pull or merge request that a merge or a squashed commit closed."""
    if merge := read_merge(message):
        return merge.number
    subject, _, body = message.lstrip().partition("\n")
    suffix = _SQUASH_SUFFIX.search(subject.rstrip()[-40:])
    digits = suffix[1] if suffix else _gitlab_number(body)
    return int(digits) if digits else None


def _gitlab_number(body: str) -> str:
    found = _GITLAB_TRAILER.search(body)
    return found[1] if found else ""


def _is_long_lived(branch: str, maybe_fork: bool) -> bool:
    if _MAINLINE.match(branch):
        return not maybe_fork
    return bool(_LONG_LIVED.match(branch)) and not _TOPIC_WITH_VERSION.match(branch)


def _is_pull_of_same_branch(branch: str, parts: dict[str, str]) -> bool:
    return bool(branch) and branch == parts.get("target")
