"""Running the script steps of action.yml as GitHub's runner would, for the tests and benchmarks/speed.py."""

import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import yaml

ROOT = Path(__file__).parent.parent
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())


def run_action(clone, environment, inputs=(), install=False, cache=None):
    """The folder `cache` stands in for GitHub's: it is restored if it exists, and replaced by the save step."""
    temp = clone.path.parent / f"{clone.path.name}-temp"
    temp.mkdir(exist_ok=True)
    summary, output = temp / "summary.md", temp / "output"
    context = {"github.token": "a-token", "runner.temp": str(temp), "runner.os": "Linux"}
    context["steps.python.outputs.python-path"] = context["steps.install.outputs.python"] = sys.executable

    def expand(text):
        return re.sub(r"\$\{\{ (\S+) \}\}", lambda match: context.get(match[1], ""), text)

    def holds(condition):
        def compare(name, operator, value):
            return (context.get(name, "") == value.strip("'")) == (operator == "==")

        return any(all(compare(*c.split()) for c in part.split("&&")) for part in condition.split("||"))

    for name, declared in ACTION["inputs"].items():
        context[f"inputs.{name}"] = dict(inputs).get(name, expand(declared.get("default", "")))
    runner = {"RUNNER_TEMP": temp, "RUNNER_OS": "Linux", "GITHUB_ACTION_PATH": ROOT, "GITHUB_RUN_ID": "41"}
    runner |= {"GITHUB_STEP_SUMMARY": summary, "GITHUB_OUTPUT": output, "GITHUB_JOB": "unit"}
    result = SimpleNamespace(log="", failed=None, used={}, seconds={}, summary=summary)
    for step in ACTION["runs"]["steps"]:
        if ("if" in step and not holds(step["if"])) or (step["id"] == "install" and not install):
            continue
        if "uses" in step:
            result.used[step["id"]] = {name: expand(str(value)) for name, value in step["with"].items()}
            if cache and step["id"] == "restore" and cache.exists():
                shutil.copytree(cache, result.used["restore"]["path"], dirs_exist_ok=True)
            if cache and step["id"] == "save":
                shutil.rmtree(cache, ignore_errors=True)
                shutil.copytree(result.used["save"]["path"], cache)
            continue
        output.write_text("")
        start = time.perf_counter()
        process = subprocess.run(
            ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]],
            cwd=clone.path / expand(step.get("working-directory", ".")),
            env={
                **os.environ,
                **runner,
                **environment,
                **{k: expand(v) for k, v in step.get("env", {}).items()},
            },
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        result.seconds[step["id"]] = time.perf_counter() - start
        result.log += process.stdout
        for found in re.finditer(r"([\w-]+)(?:<<(\w+)\n(.*?)\n\2|=(.*?))\n", output.read_text(), re.DOTALL):
            context[f"steps.{step['id']}.outputs.{found[1]}"] = found[3] or found[4]
        if process.returncode:
            result.failed = step["id"]
            break
    result.outputs = {name: expand(declared["value"]) for name, declared in ACTION["outputs"].items()}
    return result
