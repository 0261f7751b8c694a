"""Check `rank --format sarif` against the OASIS schema.

python benchmarks/sarif_schema.py SCHEMA_FILE REPOSITORY [RANK_OPTION...]
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

import jsonschema

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("schema", type=Path, help="the file sarif-schema-2.1.0.json")
    parser.add_argument("repository", type=Path, help="the clone to rank")
    parser.add_argument("options", nargs=argparse.REMAINDER, help="passed on to `riskscan rank`")
    arguments = parser.parse_args()
    command = [sys.executable, "-P", "-m", "riskscan", "rank", "--format", "sarif", *arguments.options]
    ranked = subprocess.run(command, cwd=arguments.repository, stdout=subprocess.PIPE, check=True)
    report, schema = json.loads(ranked.stdout), json.loads(arguments.schema.read_bytes())
    jsonschema.validate(report, schema, format_checker=jsonschema.FormatChecker())
    print(f"Valid, with {len(report['runs'][0]['results'])} results.")
