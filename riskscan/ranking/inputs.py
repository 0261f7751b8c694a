"""The settings and the other files of the tree that steer a run."""

import os
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from riskscan.errors import RiskscanError
from riskscan.git.clones import has_file, partial_packs
from riskscan.git.objects import BlobReader, list_tree
from riskscan.git.repository import Repository
from riskscan.history.labels import COMMIT_ID, FixRules
from riskscan.settings import Settings, parse_settings

if TYPE_CHECKING:
    from riskscan.ranking.portable.model import PortableModel

SETTINGS_FILES = (".riskscan.toml", "pyproject.toml")
IGNORED_REVISIONS = ".git-blame-ignore-revs"
LARGEST_INPUT = 64 * 1024 * 1024


class Options(NamedTuple):
    """What the command line says."""

    settings: Mapping[str, Any] = {}
    """By the settings' names; None where an option was not given."""
    config: Path | None = None


class Inputs(NamedTuple):
    settings: Settings
    rules: FixRules
    trusted: str | None
    """The commit that the tree's inputs come from, when the working tree may not speak for itself."""
    model: "PortableModel | None" = None
    has_own_config: bool = False


def load_inputs(repository: Repository, options: Options, trusted: str | None = None) -> Inputs:
    tree = InputFiles(repository, trusted)
    settings = Settings()
    if options.config:
        content = _read_file(options.config)
        settings = settings.updated(parse_settings(content, str(options.config)), str(options.config))
    else:
        for name in SETTINGS_FILES:
            if (found := tree.read(name)) is not None:
                settings = settings.updated(parse_settings(found, name), name)
                break
    settings = settings.updated(options.settings)

    listed = None
    if settings.fixes:
        from riskscan.ranking.fix_list import parse_fixes

        listed = parse_fixes(
            tree.read_setting(settings.fixes, bool(options.settings.get("fixes"))), settings.fixes
        )
    rules = FixRules(settings.fix_pattern, listed, settings.fix_commits, settings.not_fix_commits)
    return Inputs(settings, rules, trusted, has_own_config=bool(options.config))


def with_model(repository: Repository, inputs: Inputs, options: Options) -> Inputs:
    """With the model file that the settings name, if they name one. Training and hooks go without."""
    if not (name := inputs.settings.model):
        return inputs
    from riskscan.ranking.portable.model import PortableModel

    require_portable_learner(inputs.settings)
    content = InputFiles(repository, inputs.trusted).read_setting(name, bool(options.settings.get("model")))
    return inputs._replace(model=PortableModel.parse(content, name))


def require_portable_learner(settings: Settings) -> None:
    if settings.learner != Settings.learner:
        raise RiskscanError(f"A model file holds a {Settings.learner} model; leave out the learner.")


def overruled_inputs(
    repository: Repository, inputs: Inputs, head: str, changed: Collection[str]
) -> list[str]:
    """Those of a pull request's changed paths that steer a run, and were read from its base instead."""
    names = {IGNORED_REVISIONS, ".mailmap"}
    names |= {name.removeprefix("./") for name in (inputs.settings.fixes, inputs.settings.model) if name}
    if not inputs.has_own_config:
        names |= {
            name
            for name in SETTINGS_FILES
            if name in changed
            and _settings_at(repository, inputs.trusted, name) != _settings_at(repository, head, name)
        }
    return sorted(path for path in changed if path in names or path.rpartition("/")[2] == ".gitattributes")


def _settings_at(repository: Repository, commit: str | None, name: str) -> object:
    try:
        content = InputFiles(repository, commit).read(name) or b""
        return parse_settings(content, name)
    except RiskscanError as error:
        return error


class InputFiles:
    """Files of the tree, from the trusted commit when there is one."""

    def __init__(self, repository: Repository, trusted: str | None) -> None:
        self._repository = repository
        self._trusted = trusted or (repository.find_commit("HEAD") if repository.is_bare else None)
        self._blobs = BlobReader(repository, LARGEST_INPUT)

    def read(self, name: str) -> bytes | None:
        """A file by its path from the root. Nothing outside the tree is read, even through a link."""
        if not self._trusted:
            path = _real(self._repository.root / name)
            return _read_file(path) if path.is_relative_to(self._repository.root) and path.is_file() else None
        content = self._blobs.read(place := f"{self._trusted}:{name}")
        # Taking it for absent would lift the gate.
        if (
            content is None
            and partial_packs(self._repository)
            and has_file(self._repository, self._trusted, name)
        ):
            raise RiskscanError(
                f"This partial clone lacks the base's {name}; `git show {place}` downloads it."
            )
        return content and _within_limit(content, name)

    def read_setting(self, name: str, is_typed: bool) -> bytes:
        """A file named on the command line, from the current folder, or by a setting, from the root.

        It may be one that git does not track, such as a download, unless the change could have put it there.
        """
        root = self._repository.root
        path = Path(os.path.abspath(name if is_typed else root / name))
        real = _real(path)
        if self._trusted:
            # The root itself may be reached through a link.
            top = next((folder for folder in reversed(path.parents) if _real(folder) == root), root)
            for inside in dict.fromkeys(
                p.relative_to(t) for p, t in ((path, top), (real, root)) if p.is_relative_to(t)
            ):
                if (content := self.read(inside.as_posix())) is not None:
                    return content
                if self._is_from_the_checkout(inside):
                    raise RiskscanError(
                        f"{name} is not a file in the base revision {self._trusted[:7]}; "
                        "add it there, or keep it outside the repository."
                    )
        if not is_typed and not (real.is_relative_to(root) and real.is_file()):
            place = f"the base revision {self._trusted[:7]}" if self._trusted else "this repository"
            raise RiskscanError(f"{name} is not a file in {place}; add it there, or correct the path.")
        return _read_file(Path(name) if is_typed else real)

    def _is_from_the_checkout(self, path: Path) -> bool:
        """Also through a link or a submodule, or by another letter case."""
        places = {each.as_posix().casefold() for each in (path, *path.parents)}
        return any(entry.path.casefold() in places for entry in list_tree(self._repository, "HEAD"))


def ignored_revisions(blobs: BlobReader, commit: str | None) -> frozenset[str]:
    content = (commit and blobs.read(f"{commit}:{IGNORED_REVISIONS}")) or b""
    lines = content.decode("utf-8-sig", "replace").lower().splitlines()
    return frozenset(sha for line in lines if COMMIT_ID.fullmatch(sha := line.partition("#")[0].strip()))


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # `resolve` fails on a loop of links


def _read_file(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return _within_limit(file.read(LARGEST_INPUT + 1), str(path))
    except OSError as error:
        raise RiskscanError(f"{path} could not be read ({error.strerror}); check the path.") from None


def _within_limit(content: bytes, name: str) -> bytes:
    if len(content) > LARGEST_INPUT:
        raise RiskscanError(f"{name} is over the limit of 64 MiB; make it smaller.")
    return content
