"""The working tree and the attributes of paths, read without writing to the repository."""

import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path, PurePosixPath

from riskscan.git.repository import Repository, decode, encode

_LEAVE_THE_REPOSITORY_ALONE = ("-c", "core.splitIndex=false")
_CONFLICT_MARKER = rb"(?m)^(?:<{7,}|>{7,}) "


@contextmanager
def everything_staged(
    repository: Repository, is_worth_reading: Callable[[str], bool]
) -> Iterator[tuple[Repository, list[str]]]:
    """A view whose index also holds the unstaged and untracked files, and the paths left out of it.

    A conflicted file is left out while it has markers. The index and the new blobs live in a temporary folder.
    """
    unfiltered = _without_filters(repository)
    listing = repository.run(
        "ls-files", "-z", "--modified", "--others", "--exclude-standard", environment=unfiltered
    )
    paths = sorted(set(decode(listing).split("\0")[:-1]))
    wanted = {path for path in paths if not path.endswith("/") and is_worth_reading(path)}
    if wanted:
        wanted -= {path for path in wanted & _unmerged(repository) if _has_markers(repository.root / path)}
    with tempfile.TemporaryDirectory(prefix="riskscan-") as folder:
        index = Path(repository.environment.get("GIT_INDEX_FILE", repository.git_dir / "index"))
        if index.exists():
            shutil.copy2(index, Path(folder, "index"))
        objects = Path(folder, "objects")
        (objects / "info").mkdir(parents=True)
        (objects / "info" / "alternates").write_bytes(os.fsencode(repository.common_dir / "objects"))
        private = {"GIT_INDEX_FILE": str(Path(folder, "index")), "GIT_OBJECT_DIRECTORY": str(objects)}
        view = replace(repository, environment={**repository.environment, **private})
        if wanted:
            update = ("update-index", "--add", "--remove", "--replace", "-z", "--stdin")
            options = (*_LEAVE_THE_REPOSITORY_ALONE, "-c", "core.safecrlf=false")
            view.run(*options, *update, stdin=_nul(sorted(wanted)), environment=unfiltered)
        yield view, [path for path in paths if path not in wanted]


def attributes_set(
    repository: Repository, names: Sequence[str], paths: Sequence[str], commit: str | None
) -> dict[str, str]:
    """For each path that has one of these attributes set, its name; as of `commit`, or else of the index."""
    if not paths:
        return {}
    with tempfile.TemporaryDirectory(prefix="riskscan-") as folder:
        environment = {"GIT_ATTR_NOSYSTEM": "1"}
        if commit:
            environment["GIT_INDEX_FILE"] = str(Path(folder, "index"))
            repository.run(*_LEAVE_THE_REPOSITORY_ALONE, "read-tree", commit, environment=environment)
        check = ("-c", f"core.attributesFile={os.devnull}", "check-attr", "--cached", "-z", "--stdin", *names)
        fields = decode(repository.run(*check, stdin=_nul(paths), environment=environment)).split("\0")
    answers = zip(fields[0::3], fields[1::3], fields[2::3], strict=False)
    return {path: name for path, name, value in answers if value in ("set", "true")}


def is_repository(folder: Path) -> bool:
    return os.path.exists(folder / ".git")


def inner_repository(repository: Repository, path: str, revision: str) -> str | None:
    """The submodule or nested repository that `path` lies in, unless `revision` has a plain folder there."""
    is_absent = not os.path.lexists(repository.root / path)  # as in a submodule that is not checked out
    for folder in map(str, reversed(PurePosixPath(path).parents[:-1])):
        if (is_checked_out := is_repository(repository.root / folder)) or is_absent:
            commit = repository.find_commit(revision)
            entry = commit and repository.text("ls-tree", commit, "--", folder)
            if entry.startswith("160000") if entry else is_checked_out:
                return folder
    return None


def _unmerged(repository: Repository) -> set[str]:
    records = decode(repository.run("ls-files", "-z", "--unmerged")).split("\0")[:-1]
    return {record.partition("\t")[2] for record in records}


def _has_markers(file: Path) -> bool:
    return file.is_file() and not file.is_symlink() and bool(re.search(_CONFLICT_MARKER, file.read_bytes()))


def _without_filters(repository: Repository) -> dict[str, str]:
    """An environment in which git runs no filter: the tree chooses the filter, and may hold its program.

    Unlike `-c`, it can carry any name.
    """
    keys = (repository.ask("config", "-z", "--name-only", "--get-regexp", r"^filter\.") or "").split("\0")[
        :-1
    ]
    count = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    environment = {"GIT_CONFIG_COUNT": str(count + len(keys))}
    for number, key in enumerate(keys, count):
        environment |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": ""}
    return environment


def _nul(paths: Sequence[str]) -> bytes:
    return encode("".join(f"{path}\0" for path in paths))
