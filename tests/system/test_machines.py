"""Users' own machines: models that declare their joints, or only have the usual part names."""
import json
import math
import random
import struct

from harness import ROOT, Case

TRUCK = "CLASS T dump-truck; CREATE T T; PLACE T AT (0,0,7);"


class Machines(Case):
    def edited(self, bundled, edit):
        """Writes own.glb: a bundled model, after `edit` has changed its nodes."""
        data = (ROOT / "models" / f"{bundled}.glb").read_bytes()
        length, = struct.unpack_from("<I", data, 12)
        document = json.loads(data[20:20 + length])
        edit(document["nodes"])
        text = json.dumps(document).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I", len(text)) + b"JSON" + text + data[20 + length:]
        self.write("own.glb", b"glTF" + struct.pack("<2I", 2, 12 + len(chunks)) + chunks)

    def chain(self, *parts):
        """Writes own.glb, in which each (name, offset, joint) carries the next."""
        def edit(nodes):
            for name, offset, joint in parts:
                last = nodes[-1]
                last["children"] = [*last.get("children", []), len(nodes)]
                nodes.append({"name": name, "translation": offset,
                              **({"extras": {"joint": joint}} if joint else {})})
        self.edited("traffic-cone", edit)

    def trace(self, statements, model="own.glb"):
        return self.write("t.vtf", f"CLASS M {model}; CREATE M M; PLACE M AT (0,0,0); {statements}")

    def objects(self, trace, time):
        return json.loads(self.siteplay("state", trace, "--at", time).stdout)["objects"]

    def assert_at(self, found, expected, tolerance=1e-4):
        self.assertLess(math.dist(found["position"], expected), tolerance, (found, expected))

    def assert_hook_reaches(self, goals, model="own.glb"):
        moves = "".join(f"TIME {2 * i}; HOOKTO M ({x},{y},{z}) 1;"
                        for i, (x, y, z) in enumerate(goals))
        trace = self.trace("SHOW M:hook;" + moves, model)
        for i, goal in enumerate(goals):
            hook = self.objects(trace, 2 * i + 1.5)["M:hook"]
            self.assert_at(hook, goal)
            self.assertAlmostEqual(hook["pitch"], 0)

    def test_a_luffing_crane_keeps_its_rope_plumb(self):
        self.chain(("house", [0, 1, 0], "HOR -100 100"), ("lattice", [1, 1, 0], "vert -20 40"),
                   ("rope", [20, 20, 0], "HOIST 1 40"), ("hook", [0, -5, 0], None))
        self.assert_hook_reaches([(15, 0, 3), (0, 10, -25), (4, 20, 4)])
        self.assert_hook_reaches([(50, -40, 0)], "own.glb SCALE 2")
        # The boom is 28.28 m long, and at its lowest it is 25 degrees up.
        beyond = 30 - 1 - math.hypot(20, 20) * math.cos(math.radians(25))
        for point, words in (("(30,0,0)", f"by {beyond:.2f} m: 'M:lattice' is at its lower limit"),
                             ("(-15,0,-5)", "'M:house' is at its upper limit of 100 degrees"),
                             ("(21,-30,0)", "m: 'M:")):
            self.assertIn(words, self.siteplay("check", self.trace(f"HOOKTO M {point} 1;"),
                                               status=1).stderr)

    def test_a_folding_boom_reaches_whatever_its_joints_can(self):
        self.chain(("turret", [0, 1, 0], "HOR"), ("a", [0, 1, 0.5], "VERT 0 90"),
                   ("b", [8, 0, 0], "VERT -170 0"), ("c", [6, 0, 0], "VERT -170 0"),
                   ("d", [3, 0, 0], "SLIDE 0 2"), ("hose", [1, 0, 0], "HOIST 3 3"),
                   ("hook", [0, -3, 0], None))
        rng, goals = random.Random(1), []
        while len(goals) < 25:
            a, b, c = (math.radians(rng.uniform(*limits))
                       for limits in ((0, 90), (-170, 0), (-170, 0)))
            links = ((8, a), (6, a + b), (4 + rng.uniform(0, 2), a + b + c))
            out = sum(length * math.cos(angle) for length, angle in links)
            up = sum(length * math.sin(angle) for length, angle in links)
            if out > 1:
                goals.append((out, 2 + up - 3, 0.5))
        self.assert_hook_reaches(goals)

    def test_the_usual_names_need_no_declared_joints(self):
        def undeclare(nodes):
            for node in nodes:
                node.pop("extras", None)

        for bundled, work, part in (("excavator", "DIG M (7,-1,-2) T 20;", "teeth"),
                                    ("loader", "DIG M (9,0,-2) T 20;", "teeth"),
                                    ("tower-crane", "HOOKTO M (9,3,-30) 20;", "hook"),
                                    ("dump-truck", "TIP M 20;", "lip")):
            self.edited(bundled, undeclare)
            for time in (5, 9, 19):
                own, declared = (
                    self.objects(self.trace(f"{TRUCK} SHOW M:{part}; {work}", model), time)
                    for model in ("own.glb", bundled))
                self.assert_at(own[f"M:{part}"], declared[f"M:{part}"]["position"], 1e-3)

    def test_a_bed_tips_to_its_limit(self):
        self.chain(("bed", [0, 1, 0], "VERT 0 35"))
        self.assertEqual(self.objects(self.trace("TIP M 10;"), 5)["M:bed"]["pitch"], 35)

    def test_a_faulty_joint_is_named(self):
        for joint in ("HINGE 0 5", "VERT 50 0", "VERT 0,5 9", "VERT nan", "HOIST -1"):
            self.chain(("bed", [0, 1, 0], joint))
            self.assertIn("joint 'bed'", self.siteplay("check", self.trace("TIP M 10;")).stderr)
        self.chain(("hook", [0, 1, 0], None))
        self.assertIn("no joint that slews",
                      self.siteplay("check", self.trace("HOOKTO M (1,1,1) 1;"), status=1).stderr)
