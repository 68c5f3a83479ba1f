"""Prints the licence notices of one build. Usage: licences.py REPORT CRATES NOTICE...

REPORT is cargo-about's JSON. CRATES has a line for each crate in the build, which starts as `name v1.2.3`.
Each NOTICE is a file to include as it is.
"""

import json
import re
import sys
from pathlib import Path

PREFACE = """\
This game runs on Surefoot. This file has the licences of Surefoot, its fonts, and the libraries that it contains.

The libraries are unmodified, and the source code of each one is at the address beside its name. That includes those
under the Mozilla Public License 2.0, such as Symphonia.

The Rust standard library, by the Rust Project Contributors, is used under the Apache License 2.0, whose text is below.
Its source code is at https://github.com/rust-lang/rust.
"""


def read(path):
    return Path(path).read_text(encoding="utf-8")


def text_for(crate, licence):
    """cargo-about falls back on the standard text, which names no copyright holder, if it recognises no file."""
    if licence["source_path"] or licence["id"] != "MIT":
        return licence["text"]
    folder = Path(crate["manifest_path"]).parent
    own = sorted(path for path in folder.iterdir() if re.fullmatch(r"licen[cs]e(-mit)?(\.\w+)?", path.name.lower()))
    if own:
        return read(own[0])
    authors = [re.sub(r"\s*<.*>", "", author) for author in crate["authors"]]
    holders = ", ".join(authors) or f"the authors of {crate['name']}"
    return licence["text"].replace("<year> <copyright holders>", holders)


def library_sections(report, wanted):
    """Returns a heading and a text for each licence. Texts that differ only in their spacing are given once."""
    groups, missing = {}, set(wanted)
    for licence in report["licenses"]:
        for crate in (user["crate"] for user in licence["used_by"]):
            name, version = crate["name"], crate["version"]
            if (name, f"v{version}") in wanted:
                missing.discard((name, f"v{version}"))
                text = text_for(crate, licence)
                line = f"  {name} {version}, https://crates.io/crates/{name}/{version}"
                groups.setdefault((licence["name"], " ".join(text.split())), {})[line] = text
    if missing:
        sys.exit(f"cargo-about found no licence for {sorted(missing)}")
    for (title, _), texts in sorted(groups.items()):
        yield "\n".join([f"{title}, for:", *sorted(texts)]), texts[min(texts)]


def main(report, crates, *notices):
    wanted = {tuple(line.split()[:2]) for line in read(crates).splitlines()}
    sections = [("Surefoot", read("LICENSE-MIT")), *((Path(path).stem, read(path)) for path in notices)]
    sections += library_sections(json.loads(read(report)), wanted)
    parts = [PREFACE, *(f"{'=' * 80}\n{heading}\n\n{text.strip(chr(10)).rstrip()}\n" for heading, text in sections)]
    sys.stdout.buffer.write("".join(line.rstrip() + "\n" for line in "\n".join(parts).splitlines()).encode())


main(*sys.argv[1:])
