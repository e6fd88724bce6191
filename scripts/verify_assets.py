"""Checks assets against project.yml, since `spacy project assets` exits 0 after a failure."""

import hashlib
import sys
from pathlib import Path

import srsly


def problems(project: Path) -> list[str]:
    found = []
    for asset in srsly.read_yaml(project / "project.yml")["assets"]:
        path = project / asset["dest"]
        if not path.is_file():
            found.append(f"{asset['dest']} is missing.")
        elif hashlib.md5(path.read_bytes()).hexdigest() != asset["checksum"]:
            found.append(f"{asset['dest']} has the wrong checksum. Delete it.")
    return found


if __name__ == "__main__":
    if failed := problems(Path()):
        sys.exit("\n".join([*failed, "Then run `spacy project assets` again."]))
    print("The assets are complete.")
