"""Measures the redactor both ways: the invented secrets that it hides, and the lines of real projects that it touches.

usage: python benchmarks/redaction.py [--sets development,held-out] [--show] [CLONE...]

A secret must be hidden whether or not the redactor is told the file's path, unless it is in a file of secrets.
Whether a line was redacted with cause is for a reader to say: `--show` prints each one, and each secret missed.
"""

import argparse
import subprocess
import time
from pathlib import Path

from invented_secrets import Case, cases

from repotell.engine.text.paths import is_secret
from repotell.engine.text.redaction import REDACTED, redact

SEEDS = 5


def is_hidden(case: Case) -> bool:
    told = {case.path} if is_secret(case.path) else {case.path, ""}
    return all(case.hidden_in(redact(case.text, path)) for path in told)


def recall(name: str, *, show: bool) -> None:
    drawn = [case for seed in range(SEEDS) for case in cases(name, seed)]
    missed = [case for case in drawn if not is_hidden(case)]
    hidden = len(drawn) - len(missed)
    print(f"{name}: {hidden} of {len(drawn)} hidden ({hidden / len(drawn):.1%}), {SEEDS} values for each case")
    for case in missed if show else ():
        print(f"  {case.path}: {redact(case.text, case.path)[:200]!r}")


def touched_lines(clone: Path, *, show: bool) -> None:
    """Of every tracked text file but the files of secrets, which are never read."""
    listed = subprocess.run(["git", "-C", clone, "ls-files", "-z"], capture_output=True, text=True, check=True).stdout
    lines = touched = 0
    seconds = 0.0
    for path in listed.split("\0"):
        if not (clone / path).is_file() or is_secret(path) or b"\0" in (content := (clone / path).read_bytes()):
            continue
        text = content.decode(errors="replace")
        started = time.process_time()
        told = redact(text, path)
        seconds += time.process_time() - started
        lines += text.count("\n")
        versions = zip(text.split("\n"), told.split("\n"), redact(text).split("\n"), strict=True)
        for number, (line, *redacted) in enumerate(versions, 1):
            if changed := [version for version in redacted if version != line]:
                touched += 1
                if show:
                    at = max(0, changed[0].find(REDACTED))
                    print(f"  {path}:{number}: {line[max(0, at - 30) : at].lstrip()}«{line[at : at + 40]}")
    print(f"{clone.name}: {touched} of {lines:,} lines redacted, in {seconds:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="*", type=Path)
    parser.add_argument("--sets", default="development,held-out")
    parser.add_argument("--show", action="store_true")
    options = parser.parse_args()
    for name in filter(None, options.sets.split(",")):
        recall(name, show=options.show)
    for clone in options.clones:
        touched_lines(clone, show=options.show)


if __name__ == "__main__":
    main()
