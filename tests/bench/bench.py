"""Measures siteplay beside OpenSceneGraph, osgParticle and a bare loop, as a Markdown table."""
import argparse
import subprocess
import sys
from pathlib import Path

from measures import MEASURES
from rig import NoYardstick, Rig
from row import Row


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def meets_target(row: Row) -> bool:
    ratio = row.ours / row.yardstick
    return (row.least or 0) <= ratio and (row.most is None or ratio <= row.most)


def line(row: Row) -> str:
    target = f"≥ {row.least:g}" if row.least else "" if row.most is None else f"≤ {row.most:g}"
    return (f"| {row.work} | {number(row.ours)} {row.unit} | {row.against}: "
            f"{number(row.yardstick)} | {number(row.ours / row.yardstick)} | "
            f"{target}{'' if meets_target(row) else ', missed'} |")


def main() -> int:
    names = [measure.__name__ for measure in MEASURES]
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    parser.add_argument("only", nargs="*", help=f"which to run, of: {', '.join(names)}")
    parser.add_argument("--build", type=Path, default=Path("build"))
    options = parser.parse_args()
    if unknown := set(options.only) - set(names):
        parser.error(f"there is no measure {unknown.pop()}")
    subprocess.run(["cmake", "--build", options.build, "--target", "ceiling", "osg_peer"],
                   check=True, stdout=sys.stderr)
    print("| Work | siteplay | Against | Ratio | Target |\n|---|---|---|---|---|")
    missed = False
    for measure in MEASURES:
        if measure.__name__ not in (options.only or names):
            continue
        try:
            for row in measure(Rig(options.build.resolve())):
                print(line(row), flush=True)
                missed |= not meets_target(row)
        except NoYardstick as reason:
            print(f"`{measure.__name__}` was not measured: {reason}.", file=sys.stderr)
            missed = True
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
