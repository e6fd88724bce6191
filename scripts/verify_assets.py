"""Checks assets against project.yml, since `spacy project assets` exits 0 after a failure.

python scripts/verify_assets.py [FOLDER ...]
"""

import hashlib
import sys
from pathlib import Path

import srsly


def problems(project: Path, folders: list[str]) -> list[str]:
    found = []
    for asset in srsly.read_yaml(project / "project.yml")["assets"]:
        path = project / asset["dest"]
        if folders and Path(asset["dest"]).parts[1] not in folders:
            continue
        if not path.is_file():
            found.append(f"{asset['dest']} is missing.")
        elif hashlib.md5(path.read_bytes()).hexdigest() != asset["checksum"]:
            found.append(f"{asset['dest']} has the wrong checksum. Delete it.")
    return found


if __name__ == "__main__":
    if failed := problems(Path(), sys.argv[1:]):
        sys.exit("\n".join([*failed, "Then run `spacy project assets` again."]))
    print("The assets are complete.")
