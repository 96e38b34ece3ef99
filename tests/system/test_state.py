"""What `state` prints, and for which times."""
import random

from harness import Case

STORY = r"""
UNITS TIME min;
CLASS Truck dump-truck;
TIME 0; CREATE T1 Truck; PLACE T1 AT (1,2,3); SLIDE T1 (8,0,0) 2; STATE T1 hauling;
LABEL T1 "say \"m³\"	\\"; OBJECTSTAT T1 load 12.5; OBJECTSTAT T1 driver "Ana"; STAT Hauled 60;
FUZZYOBJECT Dirt; ATTACH Dirt T1; SETGRAVITY Dirt (0,0,0); SETCOLOR Dirt (1,0.5,0);
TIME 1; STATE T1 tipping; BURST Dirt 2;
"""


class State(Case):
    def times(self, *arguments, trace=STORY):
        return [state["time"] for state in self.states("-", *arguments, stdin=trace)]

    def test_an_object(self):
        state, = self.states("-", "--at", 1.5, stdin=STORY)
        self.assertEqual(state["objects"]["T1"], {
            "class": "Truck", "parent": None, "visible": True, "position": [7, 2, 3], "heading": 0,
            "pitch": 0, "roll": 0, "scale": [1, 1, 1], "label": 'say "m³"\t\\',
            "stats": {"load": 12.5, "driver": "Ana"}, "state": "tipping",
            "timeInState": {"hauling": 1, "tipping": 0.5}})
        self.assertEqual(state["objects"]["Dirt"]["parent"], "T1")
        self.assertEqual(state["fluids"], {"Dirt": {"live": 0, "bounds": None}})
        self.assertEqual(state["stats"], {"Hauled": 60})
        self.assertNotIn("hash", state)

    def test_particles_and_only(self):
        state, = self.states("-", "--at", "61s", "--particles", "--only", "Dirt", stdin=STORY)
        particle = {"position": [5, 2, 3], "velocity": [0, 0, 0], "color": [1, 0.5, 0],
                    "size": 0.05}
        self.assertEqual(state["fluids"]["Dirt"],
                         {"live": 2, "bounds": [[5, 2, 3]] * 2, "particles": [particle] * 2})
        self.assertEqual(list(state["objects"]), ["Dirt"])

    def test_a_name_that_is_taken_again_has_one_entry_for_all_its_particles(self):
        burst = "FUZZYOBJECT F; SETGRAVITY F (0,0,0); PLACE F AT ({},0,0); BURST F {};"
        trace = burst.format(1, 2) + "DESTROY F;" + burst.format(9, 1)
        fluid = self.states("-", "--at", 1, "--particles", stdin=trace)[0]["fluids"]["F"]
        self.assertEqual((fluid["live"], fluid["bounds"]), (3, [[1, 0, 0], [9, 0, 0]]))
        self.assertEqual([each["position"][0] for each in fluid["particles"]], [1, 1, 9])

    def test_the_hash_is_the_same_by_any_route_and_whatever_is_shown(self):
        first, other, again = self.states("-", "--hash", "--at", "61s", "--at", "62s",
                                          "--at", "61s", stdin=STORY)
        alone, = self.states("-", "--hash", "--at", "61s", "--only", "T1", "--threads", 1,
                             stdin=STORY)
        self.assertEqual(first, again)
        self.assertEqual(first["hash"], alone["hash"])
        self.assertNotEqual(first["hash"], other["hash"])

    def test_numbers_round_trip(self):
        draw = random.Random(1)
        places = [[draw.uniform(-1, 1) * 10.0 ** draw.randint(-300, 8) for _ in range(3)]
                  for _ in range(600)]
        trace = "CLASS B empty;" + "".join(f"CREATE {i} B; PLACE {i} AT {place};"
                                           for i, place in enumerate(places))
        state, = self.states("-", "--at", 0, stdin=trace)
        self.assertEqual([each["position"] for each in state["objects"].values()], places)

    def test_numbers_are_short(self):
        done = self.siteplay("state", "-", "--at", 0, stdin="CLASS B empty; CREATE A B; "
                             "PLACE A AT (0.1,100000,-0);")
        self.assertIn('"position": [0.1, 100000, 0]', done.stdout)

    def test_times_are_echoed_in_the_order_asked_and_the_trace_s_unit(self):
        self.assertEqual(self.times("--at", 0.123, "--at", -2, "--at", "90s", "--at", "1h"),
                         [0.123, -2, 1.5, 60])

    def test_a_range_includes_its_end_despite_rounding(self):
        self.assertEqual(self.times("--from", 0, "--to", 0.3, "--every", 0.1), [0, 0.1, 0.2, 0.3])
        self.assertEqual(self.times("--from", 1, "--to", 1.9, "--every", "30s"), [1, 1.5])
        self.assertEqual(self.times("--every", 1), [0, 1, 2])
        epoch = self.times("--from", 1.7e9 + 0.1, "--to", 1.7e9 + 0.4, "--every", 0.1, trace="END;")
        self.assertEqual(len(epoch), 4)

    def test_an_error_after_the_time_asked_sets_the_status(self):
        state, = self.states("-", "--at", 0, stdin=STORY + "TIME 9; HIDE nobody;", status=1)
        self.assertIn("T1", state["objects"])
