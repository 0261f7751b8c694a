"""`riskscan-hook`, which the hooks run. It keeps a commit waiting, so it loads neither typer nor rich."""

import argparse
import gc
import os
import re
import signal
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from riskscan.errors import RiskscanError, cause_and_cure
from riskscan.settings import Settings
from riskscan.text import printable

if TYPE_CHECKING:
    from riskscan.git.pending import Update

BLOCKED = 3
"""Not 1 or 2, which a Python that cannot even start riskscan gives too."""
_STATUS_WIDTH = 79
# The scripts in hooks/ make the same test when riskscan itself is gone.
_OWN_TABLE = re.compile(rb"\[tool\.riskscan\].*?(?=^\[|\Z)", re.MULTILINE | re.DOTALL)
_GATE = re.compile(rb"^[^#\n]*fail[-_]on.? *=", re.MULTILINE | re.IGNORECASE)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise RiskscanError(f"{message}; see `riskscan-hook --help`.")


class Run:
    """One run of a hook: what it tells the waiting user, its deadline, and the ways it can end."""

    def __init__(self) -> None:
        self.action = "push" if "pre-push" in sys.argv else "commit"
        self.is_gated: bool | None = None
        """None until the settings have been read."""
        self._timer: threading.Timer | None = None
        self._shows_status = False

    def allow(self, seconds: int) -> None:
        """A thread can end a wait inside a library; only a signal can end a runaway regular expression."""

        def give_up(*_: object) -> None:
            self.fail(
                f"it took over {seconds} s; what was learned is kept, and `riskscan train` learns the rest."
            )

        if self._timer:
            self._timer.cancel()
        self._timer = threading.Timer(seconds, give_up)
        self._timer.daemon = True
        self._timer.start()
        if hasattr(signal, "alarm"):
            signal.signal(signal.SIGALRM, give_up)
            signal.alarm(seconds + 1)

    def progress(self, label: str, done: int, total: int) -> None:
        # The pre-commit framework gives hooks a terminal, but shows their output only afterwards.
        if sys.stdout.isatty() and "PRE_COMMIT" not in os.environ:
            self._shows_status = True
            status = f"riskscan: learning, once. {label} {done:,}/{total:,} (--no-verify skips)"
            print(f"\r{status:{_STATUS_WIDTH}.{_STATUS_WIDTH}}", end="", flush=True)

    def fail(self, cause: str) -> NoReturn:
        is_gated = _mentions_gate() if self.is_gated is None else self.is_gated
        outcome = f"not checked, so fail-on stops this {self.action}" if is_gated else "not checked"
        self.end([f"riskscan: {outcome}: {printable(cause)}"], BLOCKED if is_gated else 0)

    def end(self, lines: list[str], status: int) -> NoReturn:
        """At once, from any thread, and without the interpreter's slow tidying up."""
        with suppress(OSError):
            if self._shows_status:
                print(f"\r{'':{_STATUS_WIDTH}}\r", end="")
            print("".join(f"{line}\n" for line in lines), end="", flush=True)
        os._exit(status)


def main() -> None:
    gc.disable()  # most of a run is imports, which leave no garbage
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    run = Run()
    try:
        run.allow(Settings.hook_timeout)
        _judge(run, _arguments())
    except KeyboardInterrupt:
        run.end([], 130)
    except Exception as error:
        if os.environ.get("RISKSCAN_DEBUG"):
            sys.excepthook(*sys.exc_info())
        run.fail(cause_and_cure(error))


def _arguments() -> argparse.Namespace:
    parser = _Parser(
        prog="riskscan-hook", description="Warn about a risky commit or push.", allow_abbrev=False
    )
    parser.add_argument("hook", choices=("pre-commit", "pre-merge-commit", "pre-push"))
    parser.add_argument("remote", nargs="*", help="git's arguments to pre-push, whose refs are then on stdin")
    parser.add_argument("--fail-on", metavar="high|medium|PROBABILITY", help="block if a file reaches this")
    parser.add_argument("--config", type=Path, metavar="FILE", help="read the settings from this file")
    return parser.parse_args()


def _judge(run: Run, arguments: argparse.Namespace) -> None:
    from riskscan.formats.warning import warning_lines
    from riskscan.git.repository import Repository
    from riskscan.ranking.inputs import Options, load_inputs
    from riskscan.ranking.pending import pending_commit, pending_pushes, pending_range, rank_pending

    repository, options = Repository.discover(), Options({"fail-on": arguments.fail_on}, arguments.config)
    base, head = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
    # `pre-commit run --from-ref` asks about a pull request, which may not lift its own gate.
    changes = [pending_range(repository, base, head)] if base and head and run.action == "commit" else []
    inputs = load_inputs(repository, options, changes[0].change.learn_from if changes else None)
    settings = inputs.settings
    run.is_gated = settings.fail_on is not None
    run.allow(settings.hook_timeout)

    if run.action == "push":
        changes = pending_pushes(repository, _updates(arguments, base, head), settings.default_branch)
    elif not changes:
        changes = [pending_commit(repository, settings.default_branch)]
        if not changes[0].paths and "GIT_INDEX_FILE" not in os.environ:  # run by hand, not by a commit
            run.end(["riskscan: nothing is staged; `riskscan rank --all` ranks every file."], 0)

    rankings = [r for change in changes if (r := rank_pending(repository, inputs, change, run.progress))]
    lines = [line for ranking in rankings for line in warning_lines(ranking, settings.fail_on)]
    if any(ranking.crosses(settings.fail_on) for ranking in rankings):
        stop = f"stopped by fail-on = {settings.fail_on}; `git {run.action} --no-verify` overrides it."
        run.end([*lines, f"riskscan: {stop}"], BLOCKED)
    run.end(lines, 0)


def _updates(arguments: argparse.Namespace, base: str | None, head: str | None) -> "list[Update]":
    from riskscan.git.pending import Update, parse_updates

    if arguments.remote:
        return parse_updates(sys.stdin.buffer.read())
    # The framework has read the refs, and passes on no range for a first push.
    local = os.environ.get("PRE_COMMIT_LOCAL_BRANCH", "HEAD")
    return [Update(os.environ.get("PRE_COMMIT_REMOTE_BRANCH", head or local), head or local, base)]


def _mentions_gate() -> bool:
    """Whether fail-on is asked for, when the settings cannot be read: a typing error must not lift a gate."""
    if any(argument.startswith("--fail-on") for argument in sys.argv):
        return True
    named = [after for flag, after in zip(sys.argv, sys.argv[1:], strict=False) if flag == "--config"]
    named += [word.removeprefix("--config=") for word in sys.argv if word.startswith("--config=")]
    for name in (*named, ".riskscan.toml", "pyproject.toml"):
        with suppress(OSError):
            if Path(name).is_file():
                content = Path(name).read_bytes()
                is_shared = name.endswith("pyproject.toml")
                return any(map(_GATE.search, _OWN_TABLE.findall(content) if is_shared else [content]))
    return False
