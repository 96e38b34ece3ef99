#!/usr/bin/env python3
"""Draws every picture of the manual, and writes the gallery's page."""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Iterable, NamedTuple, Sequence

from screenshot import live_window

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
TILE, HALF, WIDE = "640x440", "800x450", "1280x720"


class Demo(NamedTuple):
    name: str
    time: float
    shows: str


DEMOS = (
    Demo("dumping", 68, "An excavator loads two trucks, which haul, back in and tip."),
    Demo("stockpile", 7500, "A stacker's sand and tipped topsoil, each at its angle of repose."),
    Demo("concrete-pour", 94, "A tower crane pours a slab, bucket by bucket."),
    Demo("slurry", 38, "A boom pump fills a cut-off trench."),
    Demo("shotcrete", 17, "Sprayed concrete lines a soil-nailed face, with some rebound."),
    Demo("sandblasting", 17, "Grit strips the rust from a girder."),
    Demo("dewatering", 16, "A pump empties a caisson, and the stream splashes into the river."),
    Demo("rain-delay", 45, "A storm stops the earthworks for 45 minutes."),
    Demo("haul-road", 27, "Trucks climb a hillside, and a crosswind carries off their dust. "
         "The hills are generated, not surveyed."),
    Demo("coiling", 4.6, "900 masses of grout coil: as one surface, and as spheres."),
    Demo("printed-wall", 171.5, "A gantry prints a concrete wall, layer by layer."),
    Demo("quarry", 4, "A bench is blasted."),
)


class Strip(NamedTuple):
    name: str
    shows: str
    moments: dict[float, str]


STRIPS = (
    Strip("working-day", "The main demo: one site from morning to evening, written by "
          "[a SimPy model](../traces/working_day.py).",
          {45: "Digging", 81: "Hauling", 3617: "Damping down", 10800: "The pour",
           21500: "Rain", 32403: "Demolition"}),
    Strip("road-cut", "A road is cut through a ridge, hauled, and built up as an embankment, by "
          "[a model](../traces/road_cut.py) that follows the face and the fill.",
          {3292: "The top bench", 3352: "The first lifts", 18026: "The second bench",
           18108: "Spreading and rolling", 26000: "Seven hours in", 31631: "Finished"}),
    Strip("reclamation", "A cutter dredger and three barges win land from the sea, written by "
          "[a model](../traces/reclamation.py).",
          {189: "Dredging", 789: "Nearly full", 7305: "The first land",
           40824: "Spraying and levelling", 48000: "Thirteen hours in", 58896: "Finished"}),
    Strip("steel-frame", "Two cranes erect a frame, and a pump pours its slab, written by "
          "[a model](../traces/steel_frame.py).",
          {1900: "The first storey", 6615: "The roof deck", 6930: "The pump unfolds",
           7750: "The pour"}),
    Strip("storm", "A storm floods an excavation, and a pump empties it.",
          {2: "Before", 900: "15 min", 3500: "58 min", 6000: "Pumping"}),
    Strip("water-truck", "A water truck damps down a haul road, and the dust stays down.",
          {2.5: "Dry", 19: "Spraying", 39: "Wet", 3606: "An hour later"}),
    Strip("demolition", "`DEMOLISH Tower 7;`",
          {1.9: "Before", 3.5: "1.5 s", 4.7: "2.7 s", 6: "4 s", 10: "8 s", 33: "31 s"}),
)

# What the camera looks at (x, y), and the radius that it takes in.
MODELS = {
    "dump-truck": (0.3, 1.5, 4.2), "excavator": (1.9, 2.7, 5.2), "loader": (0.3, 1.4, 4.2),
    "dozer": (0.3, 1.3, 3.5), "mixer-truck": (0.3, 1.7, 4.4), "concrete-pump": (0.4, 1.7, 5.1),
    "roller": (0.2, 1.3, 3.4), "grader": (0.4, 1.4, 4.7), "cutter-dredger": (1, 4.6, 13),
    "haul-truck": (0.3, 2.5, 6.2), "mining-shovel": (2.6, 5.2, 9.8), "crusher": (1, 4, 19.5),
    "water-truck": (0.3, 1.5, 4.2), "tower-crane": (17, 20, 30), "concrete-bucket": (0, 1.1, 1.8),
    "crawler-crane": (8, 19, 27), "steel-frame": (0, 4, 11),
    "formwork": (0, 0.5, 4.2), "building": (0, 17, 28), "barge": (2, 1, 14),
    "site-cabin": (0.2, 1.2, 3.5), "worker": (0, 0.9, 1.3), "tree": (0, 4, 5.6),
    "concreter": (0, 0.9, 1.3), "deckhand": (0, 0.9, 1.3), "nozzleman": (0.2, 0.9, 1.3),
    "blaster": (0.2, 0.9, 1.3),
    "water-pump": (0, 0.8, 1.8), "compressor": (0, 0.8, 1.8), "lance": (0, 0.05, 0.55),
    "caisson": (0, 1.1, 5), "girder": (0.5, 0.5, 4.7), "stockpile": (0, 0.8, 4.3),
    "truck-load": (0, 0.9, 2.8), "still-water": (0, 0, 7),
    "chimney": (0, 25, 37), "rock-bench": (0, 5, 24),
    "fence": (0, 0.95, 2.1), "traffic-cone": (0, 0.35, 0.7),
}
# The passes of traces/dust.vtf, which are 40 s apart.
DUST = ("30 miles an hour", "60 miles an hour", "SOIL DENSITY 400", "SOIL DENSITY 2400",
        "MODEL STAGES", "SOIL MOISTURE 0.6")
RELIEF = """\
[Loaded trucks](gallery/real-relief.vtf) climb 32 m in 900 m, nowhere steeper than 10%, and a 4 m/s
crosswind carries off their dust. The ground is 7.1 by 8.9 km around the Jacksboro fault in
Tennessee (36.60° N, 84.23° W), at true scale. The road, the trees and the colours are invented.

The heights are public-domain data of NASA's Shuttle Radar Topography Mission, from Matplotlib's
sample `jacksboro_fault_dem.npz`. They are whole metres, 3 arc-seconds apart: here 74 m by 93 m.
[crop_relief.py](gallery/crop_relief.py) crops them and interpolates to a quarter of that spacing,
which adds no detail."""
TUTORIAL = {"pit": (80, "(-6,20,40) (18,0,3)"), "dump": (82, "(178,24,22) (203,0,-20)")}
MATERIALS = ("WATER", "CONCRETE", "SHOTCRETE", "DIRT", "SAND", "SLURRY")
WEATHER = ("RAIN 25", "SNOW 4")
LOOKS = {
    "DROPLET": "0.05 lightblue 1200", "BLOB": "0.1 gray 500", "GRAIN": "0.05 peru 1500",
    "SMOKE": "0.6 gainsboro 30", "FLAKE": "0.07 white 500", "STREAK": "0.02 orange 500",
    "MODEL": "0.35 orange 30",
}


class Gallery:
    def __init__(self, program: Path, scratch: Path) -> None:
        self.program, self.scratch = program.resolve(), scratch

    def render(self, trace: str, name: str, *options: str) -> Path:
        """`trace` is text, read from this folder."""
        output = self.scratch / name
        subprocess.run([str(self.program), "render", "-", "-o", str(output), "--quality", "high",
                        *options], input=trace.encode(), cwd=HERE, check=True)
        return output

    def still(self, trace: str, name: str, time: float, size: str = TILE) -> str:
        """Gives the Markdown that shows it."""
        picture = self.render(trace, "still.png", "--at", str(time), "--size", size)
        ffmpeg(picture, HERE / f"{name}.jpg", "-q:v", "4")
        return f"![{name}](gallery/{name}.jpg)"

    def staged(self, statement: str, name: str) -> str:
        return self.still(f"INCLUDE stage.vtf; {statement};", name.lower(), 6)

    def demos(self) -> Iterable[str]:
        for name, shows, moments in STRIPS:
            trace = f"INCLUDE ../../traces/{name}.vtf;"
            cells = [(self.still(trace, f"demo-{name}-{i}", time, HALF), caption)
                     for i, (time, caption) in enumerate(moments.items(), 1)]
            yield f"### [{name}](../traces/{name}.vtf)\n\n{shows}\n\n{table(cells, columns=2)}"
        for name, time, shows in DEMOS:
            picture = self.still(f"INCLUDE ../../traces/{name}.vtf;", f"demo-{name}", time, WIDE)
            yield f"### [{name}](../traces/{name}.vtf)\n\n{shows}\n\n{picture}"

    def clash(self) -> str:
        """The steel frame with no interlock, at the first finding."""
        traces = ROOT / "traces"
        text = subprocess.check_output([traces / "steel_frame.py", "--no-interlock"], text=True)
        text = text.replace("INCLUDE ", f"INCLUDE ../../{traces.name}/")
        report = subprocess.run([self.program, "check", "--motion", "--json", "-"], input=text,
                                text=True, cwd=HERE, check=True, capture_output=True)
        finding = json.loads(report.stdout)["diagnostics"][0]
        x, y, z = finding["points"][0]
        before = "\n".join(text.splitlines()[:finding["line"]])
        view = f'CAPTION ""; CAMERA ({x - 9},{y + 8},{z + 17}) ({x},{y + 1},{z + 3});'
        loads = re.findall(r"with '(.*?)'", finding["message"])
        view += "".join(f"COLOR {load} {color};" for load, color in zip(loads, ("gold", "blue")))
        picture = self.still(before + view, "clash", finding["time"], WIDE)
        return f"```text\nline {finding['line']}: {finding['message']}\n```\n\n{picture}"

    def dust(self) -> str:
        trace = "INCLUDE ../../traces/dust.vtf;"
        return table([(self.still(trace, f"dust-{i + 1}", 40 * i + 20, "800x400"), shows)
                      for i, shows in enumerate(DUST)], columns=2)

    def relief(self) -> str:
        return self.still("INCLUDE real-relief.vtf;", "real-relief", 14, WIDE)

    def models(self) -> str:
        return table([(self.staged(f"PORTRAIT {name} {x} {y} {radius}", f"model-{name}"), name)
                      for name, (x, y, radius) in MODELS.items()])

    def materials(self) -> str:
        cells = [(self.staged(f"SPOUT; {name} Sample", f"material-{name}"), name)
                 for name in MATERIALS]
        return table(cells + [(self.staged(f"YARD; {text}", f"material-{text.split()[0]}"), text)
                              for text in WEATHER])

    def looks(self) -> str:
        def cell(look: str) -> tuple[str, str]:
            argument = "MODEL Cone" if look == "MODEL" else look
            statements = f"FOUNTAIN {LOOKS[look]}; SETLOOK Sample {argument}"
            return self.staged(statements, f"look-{look}"), look

        return table([cell(look) for look in LOOKS])

    def tutorial(self) -> None:
        """Runs the tutorial's model, which needs SimPy."""
        listing = re.findall(r"```diff\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.S)[0]
        model = re.sub(r"^.", "", listing, flags=re.M)
        trace = subprocess.check_output([sys.executable, "-Bc", model], cwd=ROOT / "traces",
                                        text=True)
        for name, (time, camera) in TUTORIAL.items():
            viewed = trace.replace("\n", f"\nCAMERA {camera};", 1)
            self.still(viewed, f"tutorial-{name}", time, HALF)

    def window(self) -> None:
        """The earthmoving model, with the Gantt chart open and a truck selected. Needs SimPy."""
        actions = "key slash", "type T2", "key Return", "key t g 0", "mousemove 640 18"
        picture = live_window(self.program, earthmoving("--minutes", "45"), 14.6, actions)
        picture.save(HERE.parent / "window.png", optimize=True)

    def comparison(self) -> None:
        """The two runs of compare.md. Needs SimPy."""
        runs = {self.scratch / "three.vtf": "3", self.scratch / "six.vtf": "6"}
        for path, trucks in runs.items():
            path.write_bytes(earthmoving("--trucks", trucks))
        picture = self.scratch / "still.png"
        subprocess.run([self.program, "render", *(path.name for path in runs), "-o", picture,
                        "--at", "95", "--quality", "high"], cwd=self.scratch, check=True)
        ffmpeg(picture, HERE.parent / "compare.jpg", "-q:v", "4")

    def hero(self) -> None:
        """Only what changes between frames is stored, so its camera stands still."""
        frames = self.render("INCLUDE hero.vtf;", "hero%03d.png", "--from", "0", "--to", "12",
                             "--speed", "1.5", "--fps", "12.5", "--size", "880x420")
        ffmpeg(frames, HERE / "hero.gif", "-r", "12.5", "-vf",
               "setpts=N/12.5/TB,split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none")


def earthmoving(*options: str) -> bytes:
    model = ROOT / "traces/earthmoving.py"
    return subprocess.check_output([sys.executable, "-B", str(model), *options])


def ffmpeg(source: Path, target: Path, *options: str) -> None:
    subprocess.run(["ffmpeg", "-v", "error", "-nostdin", "-y", "-i", str(source), *options,
                    str(target)], check=True)


def table(cells: Sequence[tuple[str, str]], columns: int = 3) -> str:
    texts = [f"{picture} `{caption}`" for picture, caption in cells]
    rows = [[""] * columns, ["---"] * columns,
            *(texts[i:i + columns] for i in range(0, len(texts), columns))]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def page(gallery: Gallery) -> str:
    return "\n\n".join([
        "# Gallery",
        "`./run gallery` writes this page, and draws its pictures with `siteplay render`.",
        "## Demos", "Play one with `siteplay demo NAME`.", *gallery.demos(),
        "## A clash", "With `--no-interlock`, [the steel frame's model](../traces/steel_frame.py) "
        "lets both cranes into one bay, and `check --motion` [finds](checking.md#clashes) "
        "this. The two loads are painted, to tell them apart.",
        gallery.clash(),
        "## Dust", "[One truck](../traces/dust.vtf), at 30 miles an hour on the usual soil unless "
        "the caption differs. [Dust](dust.md) gives the equations.", gallery.dust(),
        "## Real relief", RELIEF, gallery.relief(),
        "## Models", "[Models](models.md) gives their sizes and joints.", gallery.models(),
        "## Materials and weather", "Each material leaves the same pipe at the same speed.",
        gallery.materials(),
        "## Looks", "`SETLOOK` chooses how a particle is drawn.", gallery.looks()]) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", nargs="?", type=Path, default=ROOT / "build/siteplay")
    with tempfile.TemporaryDirectory() as scratch:
        gallery = Gallery(parser.parse_args().program, Path(scratch))
        (HERE.parent / "gallery.md").write_text(page(gallery))
        gallery.hero()
        gallery.tutorial()
        gallery.comparison()
        gallery.window()


if __name__ == "__main__":
    main()
