#!/usr/bin/env python3
"""Prints docs/statements.md: the program's statement table, with an example for each group."""

import argparse
import re
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent
OPENING = """\
# Statements

Every statement, from the program's own table. `siteplay help KEYWORD` gives the type of each
argument, and [the language](language.md) gives the rules that they share. Each example is a whole
trace, which `siteplay docs/examples/NAME.vtf` plays."""


def with_example(section: str) -> str:
    title = section.splitlines()[0]
    name = "examples/" + "-".join(re.findall(r"\w+", title.lower())) + ".vtf"
    if not (HERE / name).exists():
        return section
    return f"{section}\n\n[{name}]({name}):\n\n```\n{(HERE / name).read_text()}```"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", nargs="?", type=Path, default=HERE.parent / "build/siteplay")
    tables = subprocess.check_output([parser.parse_args().program, "help", "--markdown"], text=True)
    sections = re.split(r"\n\n(?=## )", tables.strip())
    print(OPENING, *map(with_example, sections), sep="\n\n")


if __name__ == "__main__":
    main()
