"""How nearly a shallow clone ranks as a full one does, with and without an exported model.

python benchmarks/model_file.py CORPUS_FOLDER OWNER+NAME...

The model is exported just before the last 60 commits of the first-parent line, and each of those is then
ranked as a pull request. A clone is made shallow by writing its boundary, which is all that a fetch would leave.
"""

import argparse
import subprocess
import tempfile
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

import numpy as np
from corpus import PINS
from scipy.stats import spearmanr

from riskscan.git.graph import first_parent_line
from riskscan.git.repository import Repository
from riskscan.ranking.inputs import Options, load_inputs
from riskscan.ranking.portable.exporting import export_model
from riskscan.ranking.questions import Question, answer
from riskscan.ranking.rank import to_ranking
from riskscan.ranking.results import RankedFile
from riskscan.ranking.workspace import in_workspace

CHANGES = 60


def ranked(repository: Repository, base: str, head: str, model: Path | None = None) -> list[RankedFile]:
    options = Options({"model": model and str(model)})
    files = answer(repository, Question(base=base, head=head), options, to_ranking).files
    return sorted(files, key=lambda file: file.path)


def cut_at(clone: Repository, base: str, head: str) -> None:
    """Leave only `base` and what `head` adds to it."""
    listing = clone.text("rev-list", "--boundary", head, f"^{base}").split()
    boundary = {base, *(line[1:] for line in listing if line.startswith("-"))}
    (clone.common_dir / "shallow").write_text("".join(f"{sha}\n" for sha in sorted(boundary)))


def measure(source: Path, scratch: Path) -> None:
    full, model = Repository.discover(source), scratch / "model.json"
    line = first_parent_line(full, PINS[source.name], CHANGES + 1)[::-1]
    model.write_text(in_workspace(full, load_inputs(full, Options(), line[0]), line[0], export_model))
    subprocess.run(["git", "clone", "-q", "--bare", "--shared", source, scratch / "clone"], check=True)
    clone = Repository.discover(scratch / "clone")

    results = defaultdict(list)
    for base, head in pairwise(line):
        (clone.common_dir / "shallow").unlink(missing_ok=True)
        if not (files := ranked(full, base, head)):
            continue
        results["full"] += files
        cut_at(clone, line[0], head)
        results["model, clone reaches back to it"] += ranked(clone, base, head, model)
        cut_at(clone, base, head)
        results["model, clone ends at the base"] += ranked(clone, base, head, model)
        results["no model, clone ends at the base"] += ranked(clone, base, head)

    truth = results.pop("full")
    print(f"{source.name}: {len(truth)} files; the model has {model.stat().st_size / 1000:,.0f} KB")
    for name, files in results.items():
        ours, theirs = (np.array([file.risk for file in each]) for each in (files, truth))
        same = np.mean([one.level == other.level for one, other in zip(files, truth, strict=True)])
        print(
            f"  {name:34} Spearman {spearmanr(ours, theirs)[0]:.3f}  same level {same:4.0%}  "
            f"mean gap {100 * np.abs(ours - theirs).mean():.2f} points"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder of the clones, each named OWNER+NAME")
    parser.add_argument(
        "names", nargs="+", choices=PINS, metavar="OWNER+NAME", help="the histories to measure"
    )
    arguments = parser.parse_args()
    for name in arguments.names:
        with tempfile.TemporaryDirectory() as folder:
            measure(arguments.corpus / name, Path(folder))
