#!/usr/bin/env python3
"""Writes the bundled models, as NAME.glb."""

import argparse
from pathlib import Path

from catalogue import (dredging, earthmovers, lifting, mining, people, props, roadworks, scenery,
                       structures, trucks)
from kit import glb

BUILDERS = (
    trucks.dump_truck, trucks.water_truck, trucks.mixer_truck, trucks.concrete_pump,
    earthmovers.excavator, earthmovers.loader, earthmovers.dozer,
    mining.haul_truck, mining.mining_shovel, mining.crusher,
    roadworks.roller, roadworks.grader, dredging.cutter_dredger,
    lifting.tower_crane, lifting.crawler_crane, lifting.concrete_bucket, structures.steel_frame,
    people.worker, people.concreter, people.deckhand, people.nozzleman, people.blaster,
    scenery.formwork, scenery.building, scenery.barge, scenery.tree,
    scenery.site_cabin, scenery.chimney, scenery.rock_bench,
    props.water_pump, props.compressor, props.lance, props.caisson, props.girder,
    props.stockpile, props.truck_load, props.still_water, props.fence, props.traffic_cone,
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=Path(__file__).parent,
                        help="where to write them (default: beside this script)")
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    for build in BUILDERS:
        name = build.__name__.replace("_", "-")
        (folder / f"{name}.glb").write_bytes(glb.encode(build()))


if __name__ == "__main__":
    main()
