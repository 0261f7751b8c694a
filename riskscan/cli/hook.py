"""`riskscan hook install` and `uninstall`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from riskscan.cli.output import note
from riskscan.errors import RiskscanError
from riskscan.text import plural, printable

app = typer.Typer(help="Warn about risky changes at commit, merge and push.", no_args_is_help=True)


@app.command()
def install(
    pre_push: Annotated[bool, typer.Option("--pre-push", help="Install the pre-push hook too.")] = False,
) -> None:
    """Install the commit and merge hooks, and learn the history."""
    from riskscan.cli.history import from_history
    from riskscan.git.hooks import ALL_HOOKS, COMMIT_HOOKS, HookFolder
    from riskscan.git.repository import Repository
    from riskscan.ranking.inputs import Options
    from riskscan.ranking.training.summary import training_summary

    repository = Repository.discover()
    if repository.is_bare:
        raise RiskscanError("Nobody commits in a bare repository; install the hooks in a clone of it.")
    folder, program = HookFolder(repository), _hook_program()
    # First, so that settings which would fail every commit leave no hook behind.
    learned = from_history(repository, Options(), training_summary)
    for script, earlier in folder.install(ALL_HOOKS if pre_push else COMMIT_HOOKS, program):
        print(f"Installed {_shown(script)}")
        if earlier:
            print(f"  Your earlier hook still runs, from {_shown(earlier)}")
    print(
        f"Learned from {plural(learned.commits, 'commit')}. The hooks are silent unless a file is high risk."
    )
    if not folder.path.is_relative_to(repository.common_dir):
        note(f"{_shown(folder.path)} is outside the git directory: whoever shares it gets these hooks too.")


@app.command()
def uninstall() -> None:
    """Remove riskscan's hooks, and put back what was there."""
    from riskscan.git.hooks import HookFolder
    from riskscan.git.repository import Repository

    folder = HookFolder(Repository.discover())
    removed = folder.uninstall()
    for script, earlier in removed:
        print(f"{'Restored your earlier' if earlier else 'Removed'} {_shown(script)}")
    if not removed:
        print(f"No riskscan hook is installed in {_shown(folder.path)}")


def _hook_program() -> Path:
    """This installation's `riskscan-hook`. An editor's PATH may well lack it, so hooks get its whole path."""
    import shutil
    import sysconfig

    schemes = (sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user"))
    folders = [*(sysconfig.get_path("scripts", scheme) for scheme in schemes), *os.get_exec_path()]
    if not (found := shutil.which("riskscan-hook", path=os.pathsep.join(folders))):
        raise RiskscanError("The riskscan-hook program is missing; install riskscan again with pip or pipx.")
    return Path(found).absolute()


def _shown(path: Path) -> str:
    return printable(str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path))
