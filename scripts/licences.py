#!/usr/bin/env python3
"""Prints THIRD-PARTY.md: the crates that go into the game on Linux or Windows, by licence."""

import argparse
import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TARGETS = ["x86_64-unknown-linux-gnu", "x86_64-pc-windows-gnu", "x86_64-pc-windows-msvc"]
NOTICE = re.compile(
    r"licen[cs]e|copying|copyright|notice|^ofl|^ufl|hack-regular.txt", re.IGNORECASE
)
PREFACE = """\
# Third-party licences

Skerry is built from these crates, whose source is on crates.io. A release archive's copy of this
page has the licence texts that they carry.

The fonts come in the `dejavu` and `epaint_default_fonts` crates. On Windows, the Khronos OpenXR
loader (Apache-2.0) is built in from `openxr-sys`. The speech is synthetic: it is made with Piper's
`en_GB-cori-high`, `en_US-john-medium` and `en_US-ljspeech-medium` voices, which were trained on
public-domain LibriVox and LJ Speech readings.

The head-related impulse responses in `assets/head` are made from the KEMAR measurements of Bill
Gardner and Keith Martin, copyright 1994 by the MIT Media Laboratory. They are free to use, provided
that their authors are cited.
"""


def cargo(*arguments: str) -> str:
    command = ["cargo", *arguments, "--locked"]
    return subprocess.check_output(command, cwd=ROOT, encoding="utf-8")


def shipped() -> dict[tuple[str, str], str]:
    """Each crate's licence, by its name and version."""
    targets = [f"--target={target}" for target in TARGETS]
    tree = cargo("tree", *targets, "--edges=normal", "--prefix=none", "--format={p}|{l}")
    rows = re.findall(r"^(\S+) v(\S+?)(?: .*)?\|(.*?)(?: \(\*\))?$", tree, re.MULTILINE)
    return {(name, version): terms for name, version, terms in rows if name != "skerry"}


def table(crates: dict[tuple[str, str], str]) -> str:
    by_terms: dict[str, set[str]] = defaultdict(set)
    for (name, _), terms in crates.items():
        choices = re.split(r"\s*/\s*| OR ", terms)
        by_terms[terms if " AND " in terms else " OR ".join(sorted(choices))].add(name)
    if "" in by_terms:
        sys.exit(f"these crates name no licence: {', '.join(by_terms[''])}")
    rows = (f"| {terms} | {', '.join(sorted(by_terms[terms]))} |" for terms in sorted(by_terms))
    return "\n".join(["| Licence | Crates |", "|---|---|", *rows])


def texts(crates: dict[tuple[str, str], str]) -> str:
    """Each distinct notice once, under the crates that carry it."""
    platforms = [f"--filter-platform={target}" for target in TARGETS]
    carriers: dict[str, set[str]] = defaultdict(set)
    for package in json.loads(cargo("metadata", "--format-version=1", *platforms))["packages"]:
        if (package["name"], package["version"]) in crates:
            for path in Path(package["manifest_path"]).parent.rglob("*"):
                if path.is_file() and NOTICE.search(path.name) and path.suffix != ".rs":
                    carriers[path.read_text("utf-8", "replace").strip()].add(package["name"])
    headed = sorted((", ".join(sorted(names)), text) for text, names in carriers.items())
    return "\n".join(f"\n## {names}\n\n`````\n{text}\n`````" for names, text in headed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--texts", action="store_true", help="add each crate's licence text")
    arguments, crates = parser.parse_args(), shipped()
    parts = [PREFACE, table(crates), *([texts(crates)] if arguments.texts else [])]
    sys.stdout.buffer.write(("\n".join(parts) + "\n").encode())


if __name__ == "__main__":
    main()
