"""People's proper names."""

from collections.abc import Iterable

from riskscan.git.repository import Repository, as_lines


def proper_identities(
    repository: Repository, identities: Iterable[str], trusted: str | None
) -> dict[str, str]:
    """Each 'Name <address>' as .mailmap gives it: that of the commit `trusted`, if any, else the working tree's."""
    wanted = sorted({identity for identity in identities if identity.endswith(">")})
    # Taken as bare, the repository has no working tree whose .mailmap could speak.
    options = (f"--git-dir={repository.git_dir}", "--bare", "-c", "core.bare=true", "-c", "mailmap.file=")
    source = (*options, "-c", f"mailmap.blob={trusted}:.mailmap") if trusted else ()
    answers = repository.text(*source, "check-mailmap", "--stdin", stdin=as_lines(wanted)).split("\n")
    return dict(zip(wanted, answers, strict=False))
