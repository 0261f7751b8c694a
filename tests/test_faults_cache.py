"""Whatever happens to the cache or the object store, the answer is that of a clean run."""

import os
import random
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from conftest import Sandbox
from histories import function, project

from riskscan.git.repository import Repository
from riskscan.history.cache import with_cache
from riskscan.ranking.inputs import Options
from riskscan.ranking.questions import with_history

QUESTION = ("rank", "--commit", "HEAD", "--attributes", "change,history")


def labels(repo, **settings):
    """Every label and training row, without the cost of starting a process."""

    def work(workspace):
        ledger = workspace.ledger()
        labels = [(ledger.commits[at].sha, ledger.labels[at]) for at in range(ledger.totals.size)]
        return labels, ledger.timeline.read_log("rows"), workspace.notes

    return with_history(Repository.discover(repo.path), Options(settings), work)


def cache_of(repo):
    return repo.path / ".git/riskscan/cache-2.sqlite"


def cold_labels(repo):
    shutil.rmtree(cache_of(repo).parent)
    return labels(repo)


def grown(repo):
    """A cache of several segments that is one commit behind, and the right answer."""
    project(repo, 24)
    labels(repo)
    for number in range(2):
        repo.commit("Fix crash", {"core/parser.py": function("parse", 2, number)})
        behind = cache_of(repo).read_bytes()
        labels(repo)
    return behind, cold_labels(repo)


def test_damage_anywhere_in_the_file_is_mended(repo):
    good, expected = grown(repo)
    chance = random.Random(1)
    damaged = [b"", good[: len(good) // 2], b"not a database" * 100, good.replace(b"CREATE", b"CR\xffATE")]
    for page in chance.sample(range(0, len(good), 4096), 8):
        damaged.append(
            good[:page] + chance.choice([bytes(4096), chance.randbytes(4096)]) + good[page + 4096 :]
        )
    damaged.append(good.replace(b"core/parser", b"core/parsed"))
    for content in damaged:
        cache_of(repo).write_bytes(content)
        assert labels(repo) == expected


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM segments WHERE parent IS NULL",
        "DELETE FROM entries WHERE CAST(key AS TEXT) LIKE 'edit:%'",
        "DELETE FROM facts",
        "UPDATE facts SET value = (SELECT max(value) FROM facts)",
    ],
)
def test_lost_and_misplaced_rows_are_mended(repo, statement):
    good, expected = grown(repo)
    cache_of(repo).write_bytes(good)
    with closing(sqlite3.connect(cache_of(repo))) as database, database:
        assert database.execute(statement).rowcount
    assert labels(repo) == expected


def test_a_bug_does_not_cost_the_cache(tmp_path):
    with_cache(tmp_path, lambda cache: cache.space().put("kept", 1))
    with pytest.raises(KeyError):
        with_cache(tmp_path, lambda cache: {}["bug"])
    assert with_cache(tmp_path, lambda cache: cache.space().get("kept")) == 1


def test_the_cache_may_be_deleted_under_a_run(tmp_path):
    folder = tmp_path / "cache"

    def first(cache):
        cache.space().put("old", 1)
        shutil.rmtree(folder)
        with_cache(folder, lambda other: other.space().put("new", 2))
        return cache.space().remember("later", lambda: 3)

    assert with_cache(folder, first) == 3
    assert with_cache(folder, lambda cache: [cache.space().get(key) for key in ("old", "new")]) == [None, 2]


def test_eight_first_runs_at_once_in_several_worktrees(repo, tmp_path):
    project(repo, 30)
    trees = [repo, Sandbox(tmp_path / "one"), Sandbox(tmp_path / "two")]
    for tree in trees[1:]:
        repo.git("worktree", "add", "-q", "--detach", tree.path)
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda number: trees[number % 3].json(*QUESTION), range(8)))
    shutil.rmtree(cache_of(repo).parent)
    assert answers == [repo.json(*QUESTION)] * 8


@pytest.mark.parametrize("name", ["", "cache-2.sqlite", "cache-1.sqlite-wal"])
def test_a_link_in_the_caches_place_is_not_followed(repo, tmp_path, name):
    expected = labels(project(repo, 8))
    shutil.rmtree(folder := cache_of(repo).parent)
    (outside := tmp_path / "outside").mkdir()
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).symlink_to(outside / name)
    assert labels(repo) == expected
    assert not list(outside.iterdir())


def with_mounts(repo, script):
    """Run riskscan after `script`, whose mounts nobody else sees. File modes would not stop root."""
    unshare = ["unshare", "--map-root-user", "--mount"]
    if not shutil.which("unshare") or subprocess.run([*unshare, "true"], capture_output=True).returncode:
        pytest.skip("needs Linux mount namespaces")
    command = [
        *unshare,
        "sh",
        "-ec",
        f'{script}; exec "$@"',
        "sh",
        sys.executable,
        "-m",
        "riskscan",
        *QUESTION,
    ]
    return subprocess.run([*command, "--format", "json"], cwd=repo.path, capture_output=True, text=True)


READ_ONLY = "mount --bind -o ro .git .git"


@pytest.mark.parametrize(
    "script",
    [
        f"rm -r .git/riskscan; {READ_ONLY}",
        *(f"mount -t tmpfs -o size={size} none .git/riskscan" for size in ("4k", "120k")),
    ],
)
def test_a_read_only_or_full_disk_gives_the_same_answer(repo, script):
    expected = project(repo, 30).riskscan(*QUESTION, "--format", "json").stdout
    result = with_mounts(repo, script)
    assert (result.returncode, result.stdout, result.stderr) == (0, expected, "")


def test_a_read_only_cache_is_still_read(repo):
    expected = project(repo, 30).riskscan(*QUESTION, "--format", "json").stdout
    repo.git("gc", "-q")
    lose(repo, "HEAD~20:core/parser.py")  # so that only the cache has the whole history
    result = with_mounts(repo, READ_ONLY)
    assert (result.stdout, result.stderr) == (expected, "")


def test_a_full_temporary_folder_is_named(repo, tmp_path):
    project(repo, 4)
    (folder := tmp_path / "temporary").mkdir()
    script = f"export TMPDIR='{folder}'; mount -t tmpfs -o nr_inodes=2 none \"$TMPDIR\""
    result = with_mounts(repo, script)
    assert result.returncode == 2
    assert str(folder) in result.stderr
    assert "No space left" in result.stderr


def lose(repo, name):
    """Take a blob out of the object store, and give a function that puts it back."""
    for pack in (repo.path / ".git/objects/pack").glob("*.pack"):
        content = pack.read_bytes()
        pack.unlink()
        subprocess.run(["git", "unpack-objects", "-q"], cwd=repo.path, input=content, check=True)
    blob = repo.git("rev-parse", name)
    file = repo.path / ".git/objects" / blob[:2] / blob[2:]
    os.rename(file, aside := repo.path / ".git" / blob)
    return lambda: os.rename(aside, file)


def test_history_read_without_a_blob_is_read_again_once_it_is_back(repo):
    expected = labels(project(repo, 24))
    restore = lose(repo, "HEAD~10:core/parser.py")
    partial = cold_labels(repo)
    assert [sha for sha, _ in partial[0]] == [sha for sha, _ in expected[0]]
    assert partial[0] != expected[0]
    assert "git fsck" in partial[2][0]
    assert labels(repo) == partial
    restore()
    assert labels(repo) == expected
