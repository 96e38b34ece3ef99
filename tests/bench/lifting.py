"""The measure of erecting a large model, element by element."""
from collections.abc import Iterator

from clashes import building_model, elements
from rig import Rig, costs
from row import Row, timed


def erection(by_crane: bool) -> Iterator[str]:
    yield "CLASS Crane tower-crane; CLASS Building building.obj;"
    yield "CREATE House Building; PLACE House AT (0,0,0); HIDE House:*;"
    yield "CREATE West Crane; PLACE West AT (-20,0,-20);"
    yield "CREATE East Crane; PLACE East AT (20,0,20);"
    for number, ((x, _, _), _) in enumerate(elements()):
        crane, yard = ("West", "(-20,0,-35)") if x < 0 else ("East", "(20,0,35)")
        yield f"TIME {60 * number};"
        yield (f"ERECT {crane} House:element{number} FROM {yard} 60;" if by_crane
               else f"SHOW House:element{number};")


def lifting(rig: Rig) -> Iterator[Row]:
    model = rig.trace(building_model)
    model.with_name("building.obj").write_bytes(model.read_bytes())
    erected, shown = costs(*(rig.program("siteplay", "check", rig.trace(erection, by_crane))
                             for by_crane in (True, False)), runs=3)
    yield timed("Erecting a model of 5,000 elements", erected.seconds, shown.seconds,
                "showing them one by one", most=3)
