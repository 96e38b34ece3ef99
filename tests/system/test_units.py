"""A trace in feet with Z up, or far from the origin, gives the same world as its plain twin."""
import random
import re

from harness import Case

FOOT = 0.3048

# <kind numbers> is a quantity in metres with Y up: a length, a volume, a point or other directed
# vector, a size, or factors. <at ...> and <height ...> are in the world, and <time ...> is a time.
SITE = """
CLASS Box box SIZE <size 2 3 4> SCALE 1.5 COLOR (0.1,0.2,0.3);
CLASS Truck dump-truck; CLASS Digger excavator; CLASS Crane tower-crane;
SET CLASS Truck RGP <length 4>; SET CLASS Truck AFTCLEARANCE <length 9>;
SET CLASS Truck MAXSPEED <length 90>;
PATH Haul <at 0 0 0> <at 30 1 5> <at 45 2 -20> SMOOTH;
SET PATH Haul WIDTH <length 8>; SET PATH Haul OFFSET <length 2>;
QUEUE Line <at 5 0 20> <at 30 0 25> ABREAST 2 <length 3>;
VIEWPOINT Side <at 9 9 9> <at 0 1 2>; CAMERA <at 20 9 30> <at 3 1 2>;
SOIL GRAIN <length 0.0002> PERMEABILITY 0.001 DENSITY 1500;
TIME <time 0>;
TERRAIN FROMPATHS BENCH <length 2> LEVEL <height -1> CELL <length 2>;
CREATE T1 Truck; CREATE T2 Truck; CREATE T3 Truck; SET OBJECT T2 FORECLEARANCE <length 2>;
SET OBJECT T2 RGP <length 2>; MOVE T1 Haul 2; MOVESPEED T2 Haul <length 25>; DUST Dust T1;
CREATE A Box; CREATE B Box; CREATE C Box; PLACE A AT <at 3 4 5>; PLACE B AT <at 1 0 9>;
ATTACH C A <point 1 2 3>; SLIDE A <point 1 -2 3> 1; SCALE A <factors 1 2 3> 2; JOIN B Line 1;
CREATE E Digger; PLACE E AT <at -20 0 0>; PLACE T3 AT <at -20 0 -6>; DIG E <at -13 0 1> T3 3;
CREATE K Crane; PLACE K AT <at 0 0 40>; HOOKTO K <at 12 5 49> 2;
FUZZYOBJECT F; ATTACH F T1:bed <point 0 3 1>; SETRATE F 40; SETSIZE F <length 0.1> <length 0.2>;
SETSOURCE F CONE <point 0 1 0> <point 1 2 3> <length 2> <length 1>; SETDRAG F 0.5;
SETVELOCITY F DISC <point 1 5 2> <point 1 2 3> <length 2>; SETGRAVITY F <point 1 -8 2>;
SETCOLOR F BOX (0.1,0.2,0.3) (0.4,0.6,0.9); SETAGING F SIZE 2 COLOR (0.9,0.5,0.1);
SETSINK F <height -9>; ADDSINK F INSIDE SPHERE <at 20 3 3> <length 2>; WIND <point 2 0 -3>;
ADDBOUNCE F RECTANGLE <at -9 0.5 -9> <point 60 0 1> <point 1 1 40>;
FUZZYOBJECT G; PLACE G AT <at 0 9 0>; WATER G; SETCOLOR G SPHERE (0.5,0.4,0.6) 0.2;
SETSOURCE G BLOB <point 1 2 3> <length 1>; SETVELOCITY G BOX <point -1 0 1> <point 2 3 4>;
BURST G 9;
CONTAINER Form BOX <at 50 0 50> <at 53 1 52>;
CONTAINER Tank CYLINDER <point 0 0 0> <point 0 2 0> <length 1> ON A; FILL Tank <volume 3> 1;
DRAIN Tank <volume 0.2>; FUZZYOBJECT H; PLACE H AT <at 51 2 51>; SETRATE H 20; DEPOSIT H INTO Form;
SETFLOW H <volume 0.5>; SETLOOK H SURFACE VOXEL <length 0.1>;
FUZZYOBJECT I; PLACE I AT <at 60 2 0>; SETRATE I 20; DEPOSIT I HEAP; POUR I <volume 2> 1;
FUZZYOBJECT J; PLACE J AT <at 0 3 70>; SETSIZE J <length 0.1>; PASTE J; BURST J 1;
CREATE Ruin Box; PLACE Ruin AT <at 70 0 70>; DEMOLISH Ruin 1 PIECES 9 DUST 0.01 TOPPLE 30;
BLAST Rock AT <at 90 0 9> VOLUME <volume 9> THROW <length 5> TOWARD 70 PIECES 9 DUST 0.01;
CREATE T4 Truck; PLACE T4 AT <at 80 0 -30>; TIP T4 2 VOLUME <volume 4>;
FUZZYOBJECT W; PLACE W AT <at 110 1 -40>; WATER W; SETRATE W 20; DEPOSIT W WATER;
SETFLOW W <volume 1>; CREATE Raft Box; PLACE Raft AT <at 120 0 -40>; ABSORB Raft <volume 0.1> 1;
TIME <time 1.5>;
MOVETO A <at 9 1 -7> 1; TGTSLIDE T3:bed <point 1 2 3> 1; TGTSCALE C <factors 3 1 2> 1;
AIM B <at 7 0 -30> 1; ROTATE A VERT 20 1; ROTATE A ROLL 30 1;
SETSINK G GROUND; SETSOURCE G TRIANGLE <point 0 0 0> <point 1 0 2> <point 3 1 0>; BURST G 9;
TERRAIN cone SIZE <size 20 3 30> AT <at 2 1 3> LEVEL <height 0.5> CELL <length 1>;
SET CLASS Box DRAPE; EXCAVATE BOX <at 9 -2 9> <at 14 0 15> CELL <length 1>;
EXCAVATE DISC <at -9 -1 9> <length 3> CELL <length 1>;
EXCAVATE PATH Haul <length 2> CELL <length 1>;
CUT Pit POLYGON <at -40 -2 0> <at -30 -2 0> <at -35 -1 9> LIFT <length 1> VOLUME <volume 90>;
EMBANK Bank DISC <at -35 1 30> <length 4>; TRANSFER <volume 20> 1 FROM Pit INTO Bank;
NODE Gate <at 0 0 200>; NODE Yard; STATION Yard LOAD;
ROAD Gate Yard VIA <at 50 0 220> LENGTH <length 200> WIDTH <length 9>;
CREATE T5 Truck; GO T5 Yard 0; SERVE T5 Yard 1.5 VOLUME <volume 5>;
HOSE Line A B LENGTH <length 30> DIAMETER <length 0.2> FROM <point 0 1 0> TO <point 1 1 0>;
CLEARANCE Truck Box <length 2>; KEEPOUT Box UNDER K <length 3>;
CREATE K2 Crane; PLACE K2 AT <at 200 0 40>; CREATE Load Box; PLACE Load AT <at 220 0 40>;
CREATE K3 Crane; PLACE K3 AT <at 300 0 40>; CREATE T6 Truck; PLACE T6 AT <at 320 0 40>;
LIFT K2 Load <at 205 1 20> 3 HEADING 30; ERECT K3 T6:bed FROM <at 305 0 20> 3;
TIME <time 3>; SEA <height -1.5>;
"""
TIMES = [0.75, 2, 3.5]


def written(quantity, header=""):
    """The site, with each quantity as `quantity(kind, numbers)` gives it."""
    def fill_in(match):
        kind, *numbers = match[1].split()
        values = [repr(value) for value in quantity(kind, [float(n) for n in numbers])]
        return values[0] if len(values) == 1 else f"({','.join(values)})"
    return header + re.sub(r"<(.*?)>", fill_in, SITE)


def twins(seed, unit, z_up):
    """The site with its lengths changed a little, in these units and in plain ones."""
    def nudged(dice, kind, numbers):
        power = {"factors": 0, "time": 0, "volume": 3}.get(kind, 1)
        scale = [1, unit, unit * unit, unit * unit * unit][power]
        spread = 0.01 * (kind != "time")
        return [round(n * (1 + dice.uniform(-spread, spread)) / scale, 6) for n in numbers], scale

    def own(kind, numbers, dice=random.Random(seed)):
        values, _ = nudged(dice, kind, numbers)
        if not z_up or len(values) == 1:
            return values
        x, y, z = values
        return [x, z if kind in ("size", "factors") else 0 - z, y]

    def plain(kind, numbers, dice=random.Random(seed)):
        values, scale = nudged(dice, kind, numbers)
        return [value * scale for value in values]

    header = f"UNITS LENGTH {'m' if unit == 1 else 'ft'}; UP {'Z' if z_up else 'Y'};"
    return written(own, header), written(plain)


def converted(value, key, rules):
    """A state, with the value under each key in `rules` passed through its rule."""
    if value is not None and key in rules:
        return rules[key](value)
    if isinstance(value, dict):
        return {name: converted(inner, name, rules) for name, inner in value.items()}
    return [converted(inner, None, rules) for inner in value] if isinstance(value, list) else value


def rules_to_metres(unit, z_up):
    def point(v):
        return [unit * part for part in ([v[0], v[2], -v[1]] if z_up else v)]

    def bounds(corners):
        assert all(low <= high for low, high in zip(*corners))
        return [[pick(pair) for pair in zip(*map(point, corners))] for pick in (min, max)]

    def scaled(keys, power):
        return dict.fromkeys(keys.split(), lambda value: value * unit ** power)

    return {**dict.fromkeys(["position", "velocity", "bottom", "start", "end"], point),
            **scaled("size level sea top depth length width speed drop draught", 1),
            **scaled("area", 2),
            **scaled("volume capacity overflowed poured standing flowing soaked lost rained "
                     "evaporated pumped runoff overflow flow dug supplied held airborne "
                     "placed removed planned done", 3),
            "bounds": bounds, "scale": lambda v: [v[0], v[2], v[1]] if z_up else v}


class Units(Case):
    def world(self, text, start=0):
        times = [word for time in TIMES for word in ("--at", start + time)]
        return self.states("-", *times, "--particles", "--hash", stdin=text)

    def assert_near(self, got, want, within, where="state"):
        if isinstance(want, dict):
            self.assertEqual(list(got), list(want), where)
            for key in want:
                self.assert_near(got[key], want[key], within, f"{where}.{key}")
        elif isinstance(want, list):
            self.assertEqual(len(got), len(want), where)
            for i, pair in enumerate(zip(got, want)):
                self.assert_near(*pair, within, f"{where}[{i}]")
        elif got != want:
            self.assertIsInstance(want, (int, float), where)
            self.assertAlmostEqual(got, want, delta=within, msg=where)

    def test_twins_have_one_hash_and_converted_states(self):
        for seed, (unit, z_up) in enumerate([(FOOT, False), (1, True), (FOOT, True)]):
            own, plain = twins(seed, unit, z_up)
            in_metres = converted(self.world(own), None, rules_to_metres(unit, z_up))
            self.assert_near(in_metres, self.world(plain), 1e-5)

    def test_the_site_has_every_statement_that_takes_a_measure(self):
        keywords = set(re.findall(r"^  (\w+)", self.siteplay("help").stdout, re.M))
        for keyword in keywords - set(re.findall(r"\w+", SITE)) - {"SITEPLAN"}:
            values = re.findall(r"^    .*", self.siteplay("help", keyword).stdout, re.M)
            self.assertNotRegex("".join(values), "a (length|vector|volume|speed|domain)", keyword)

    def test_survey_coordinates_and_epoch_times_change_nothing(self):
        far, start = [500_000, 1_200, -4_500_000], 1_700_000_000
        shifts = {"at": far, "height": far[1:2], "time": [start]}

        def moved(kind, numbers):
            return [n + shift for n, shift in zip(numbers, shifts.get(kind, [0, 0, 0]))]

        def back(point):
            return [part - shift for part, shift in zip(point, far)]

        def pond(sunk):
            return {**sunk, "bottom": back(sunk["bottom"]), "level": sunk["level"] - far[1]}

        rules = {**dict.fromkeys(["position", "start", "end"], back),
                 "bounds": lambda corners: [*map(back, corners)],
                 "ponds": lambda ponds: [*map(pond, ponds)],
                 **dict.fromkeys(["top", "sea"], lambda height: height - far[1]),
                 "time": lambda time: time - start, "hash": len}
        at_origin = converted(self.world(written(lambda _, numbers: numbers)), None, {"hash": len})
        self.assert_near(converted(self.world(written(moved), start), None, rules), at_origin, 1e-4)

    def test_lengths_come_back_as_they_were_written(self):
        places = [[n, n / 10, -n / 1000] for n in range(1, 400)]
        text = "UNITS LENGTH ft; UP Z; CLASS C box;" + "".join(
            f"CREATE {n} C; PLACE {n} AT {place};" for n, place in enumerate(places))
        objects = self.states("-", "--at", 0, stdin=text)[0]["objects"]
        self.assertEqual([each["position"] for each in objects.values()], places)

    def test_heading_90_faces_north_and_left_is_west_of_it(self):
        text = """UP Z; CLASS C box; CREATE A C; CREATE B C; PLACE A AT (0,0,0);
                  MOVETO A (0,10,0) 0; ATTACH B A (1,2,3);"""
        objects = self.states("-", "--at", 0, stdin=text)[0]["objects"]
        self.assertEqual(objects["A"]["heading"], 90)
        self.assertEqual(objects["B"]["position"], [-2, 11, 3])

    def test_messages_are_in_the_units_of_the_trace(self):
        text = """UNITS LENGTH ft; UNITS TIME min; CLASS C tower-crane; SET CLASS C MAXSPEED 50;
                  CREATE A C; PLACE A AT (0,0,0); HOOKTO A (1000,20,0) 1; TIME 0;
                  TIME 1; PLACE A AT (0,0,70); SLIDE A (600,0,0) 2;"""
        said = self.siteplay("check", "-", "--motion", stdin=text, status=1).stderr
        for words in ["out of reach by 851.38 ft",  # the trolley stops at 45.3 m, or 148.62 ft
                      "upper limit of 83.01 ft", "jumps 70 ft",
                      "a speed of 300, over its MAXSPEED of 50"]:
            self.assertIn(words, said)
