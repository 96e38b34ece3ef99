"""Event logs: `import`, and the commands that take a log in place of a trace."""
import csv
import io
import math
import random
import re

from harness import ROOT, Case, difference

PAGE = (ROOT / "docs/logs.md").read_text()
HAUL = re.search(r"```csv\n(.*?)```", PAGE, re.S)[1]
SERVE = ("--serve", "load=LOAD", "--serve", "tip=TIP")
WASH = """entity_id,event_type,event,time,run_number,timestamp
A,arrival_departure,arrival,0,,
A,queue,line,0,,
A,resource_use,wash,0,,
B,arrival_departure,arrival,10,,
B,queue,line,10,,
C,arrival_departure,arrival,20,,
C,queue,line,20,,
A,resource_use_end,washed,100,,
A,arrival_departure,depart,100,,
B,resource_use,wash,100,,
B,resource_use_end,washed,200,,
B,arrival_departure,depart,200,,
C,resource_use,wash,200,,
"""


def table(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


class LogCase(Case):
    def imported(self, log, *options, status=0):
        self.write("log.csv", log)
        return self.siteplay("import", "log.csv", *options, status=status)

    def trace(self, log, *options):
        return self.imported(log, *options).stdout

    def refused(self, log, *options):
        done = self.imported(log, *options, status=1)
        self.assertEqual(done.stdout, "")
        return done.stderr

    def at(self, log, time, *options):
        self.write("log.csv", log)
        return self.states("log.csv", "--at", time, *options)[0]

    def times(self, *cells, heading="time", options=(), **dialect):
        """The numbers after TIME, and the whole trace."""
        rows = [(cell, "A", f"e{i}", 0) for i, cell in enumerate(cells)]
        trace = self.trace(table([(heading, "object", "event", "x"), *rows], **dialect), *options)
        return [float(time) for time in re.findall(r"^TIME (\S+);", trace, re.M)], trace


class Columns(LogCase):
    def test_usual_names_give_one_trace(self):
        body = HAUL.split("\n", 1)[1]
        for header in ("Time (min),Truck ID,Event Type,Location", "TIME_MIN,ENTITY_ID,STATE,PLACE",
                       "simTimeMinutes,vehicleId,activity,node", "t [min],Object,Status,Station",
                       "minutes,truckid,event_name,location_name"):
            with self.subTest(header):
                self.assertEqual(self.trace(f"{header}\n{body}"), self.trace(HAUL))

    def test_it_says_what_it_took(self):
        self.assertIn("10 rows, with time from 'time_min' (in min), object from 'truck_id', "
                      "event from 'event', place from 'location'", self.imported(HAUL).stderr)

    def test_unknown_names_are_listed_and_options_name_them(self):
        log = "Schicht 1\nZeit,Wer,Was,Wo\n" + HAUL.split("\n", 1)[1]
        self.assertRegex(self.refused(log), "--time COLUMN --object COLUMN --event COLUMN.*"
                                            "'Zeit', 'Wer', 'Was', 'Wo'")
        self.assertEqual(self.trace(log, "--time", "zeit", "--object", "Wer", "--event", 3,
                                    "--place", "Wo", "--time-unit", "min"), self.trace(HAUL))
        self.assertIn("no column 'Uhr'", self.refused(log, "--time", "Uhr"))

    def test_a_tie_or_a_row_number_is_not_guessed(self):
        self.assertRegex(self.refused("time,truck,vehicle,event\n0,A,B,go\n"),
                         "'truck' or 'vehicle'.*--object")
        self.assertIn("--object", self.refused("id,time,dumper,event\n1,0,A,go\n2,1,A,stop\n"))

    def test_an_events_number_is_not_the_event(self):
        self.assertIn('STATE "4" go;', self.trace(
            "event_id,time,truck_name,truck_id,event_type\n1,0,Bess,4,go\n"))

    def test_an_empty_column_loses_to_a_filled_one(self):
        self.assertIn("TIME 7;", self.trace("time,timestamp,object,event\n,7,A,go\n"))


class Times(LogCase):
    def test_units(self):
        for heading, unit, time in (("time_h", "h", 1500), ("Time (days)", "d", 1500),
                                    ("time_ms", "s", 1.5), ("time", "s", 1500)):
            times, trace = self.times(0, 1500, heading=heading)
            self.assertEqual((times, trace.split(";")[0]), ([0, time], f"UNITS TIME {unit}"))

    def test_calendar_times(self):
        for first, second in (("2026-03-12T23:30:00", "2026-03-13T01:00:30"),
                              ("2026-03-12 23:30+01:00", "2026-03-13 02:00:30.000+0200"),
                              ("12/03/2026 23:30", "13/03/2026 01:00:30"),
                              ("3/12/26 11:30 PM", "3/13/26 1:00:30 AM"),
                              ("12.03.2026 23:30", "13.03.2026 01:00:30"),
                              ("12-Mar-26 23:30", "Friday, March 13, 2026 1:00:30 am"),
                              ("46093.9791666667", "46094.0420138889")):
            with self.subTest(first):
                times, trace = self.times(first, second, heading="timestamp")
                self.assertEqual(times, [0, 5430])
                self.assertIn('EPOCH "2026-03-12T23:30:00"', trace)

    def test_other_clocks(self):
        self.assertEqual(self.times("12:05 AM", "7:30:01.5", "1 days 01:00:00", "36:00")[0],
                         [300, 27001.5, 90000, 129600])
        times, trace = self.times(1772434800000, 1772434800250)
        self.assertEqual(times, [1772434800, 1772434800.25])
        self.assertIn('EPOCH "1970-01-01T00:00:00"', trace)
        self.assertIn("TIME 120;", self.trace("Date,Time,Truck,Event\n2026-02-28,23:59,A,go\n"
                                              "2026-03-01,00:01,A,stop\n"))

    def test_a_night_shift_passes_midnight(self):
        self.assertEqual(self.times("23:00", "23:30", "00:30")[0], [82800, 84600, 88200])
        self.assertEqual(self.times("23:00", "22:00", "00:30")[0], [1800, 79200, 82800])
        self.assertIn("TIME 90000;", self.trace("day,time,truck,event\n1,01:00,A,go\n"))

    def test_day_and_month_are_not_guessed(self):
        cells = ("02/03/2026 07:00", "03/03/2026 07:00")
        log = "time,object,event\n" + "".join(f"{cell},A,go\n" for cell in cells)
        self.assertRegex(self.refused(log), "log.csv:2: '02/03/2026 07:00'.*--dates dmy")
        self.assertEqual(self.times(*cells, options=("--dates", "dmy"))[0], [0, 86400])
        self.assertEqual(self.times(*cells, options=("--dates", "mdy"))[0], [0, 28 * 86400])
        self.assertIn("log.csv:5:", self.refused(log + "13/03/2026,A,go\n03/14/2026,A,go\n"))

    def test_thousands_are_not_guessed(self):
        self.assertEqual(self.times("1.250", "2.000,5", delimiter=";")[0], [1250, 2000.5])
        self.assertEqual(self.times("1.250", "2.5", delimiter=";")[0], [1.25, 2.5])
        self.assertEqual(self.times("1,250", "2,000.5")[0], [1250, 2000.5])
        self.assertEqual(self.times("1,250", "2,5")[0], [1.25, 2.5])
        self.assertIn("--decimal", self.refused('time,object,event\n"1,250",A,go\n'))
        self.assertEqual(self.times("1,250", options=("--decimal", "point"))[0], [1250])


class Files(LogCase):
    def test_a_spreadsheets_file_gives_the_same_trace(self):
        plain = HAUL.replace("\n8,", "\n8.25,")
        rows = list(csv.reader(io.StringIO(plain)))
        german = [[cell.replace(".", ",") for cell in row] for row in rows]
        for name, log in {
                "semicolons": "\ufeffsep=;\r\n" + table(german, delimiter=";"),
                "title": table([["Haulage, March", "", "", ""], ["Site", "North"], [], *german[:4],
                                [""] * 4, *german[4:], ["Total"]], delimiter=";"),
                "tabs": table(rows, delimiter="\t", lineterminator="\r"),
                "quoted": table(german, quoting=csv.QUOTE_ALL),
                "padded": plain.replace(",", " ,\u00a0").replace("\n", ",\n# note\n"),
                "joined": plain.replace("\n8.25", "\n" + ",".join(rows[0]) + "\n8.25").strip(),
        }.items():
            with self.subTest(name):
                self.assertEqual(self.trace(log, *SERVE), self.trace(plain, *SERVE))

    def test_rows_may_be_in_any_order(self):
        rows = [(t, f"T{t % 3}", f"e{t % 4}", f"P{t % 5}") for t in range(40)]
        header = ("time", "truck", "event", "place")
        self.assertEqual(self.trace(table([header, *random.Random(1).sample(rows, len(rows))])),
                         self.trace(table([header, *rows])))

    def test_ties_keep_the_order_of_the_file(self):
        log = "time,object,event,x\n5,A,z,0\n5,A,a,0\n5,A,m,0\n0,A,first,0\n"
        self.assertEqual(re.findall(r"STATE A (\w+)", self.trace(log)), ["first", "z", "a", "m"])

    def test_a_bad_file_is_refused_with_its_line(self):
        start = 'title\n\ntime,object,event,x,y\r\n0,"two\nlines",go,0,0\n\n'
        for row, cause in ((b"soon,A,go,0,0", "'soon' in column 'time'"),
                           (b"1,,go,0,0", "nothing in column 'object'"),
                           (b"1,A,go,#REF!,0", "'#REF!' in column 'x'"),
                           (b"1,A,go,5,", "nothing in column 'y'"),
                           (b"1,5,A,go,0,0", "6 cells"), (b"1e13,A,go,0,0", "limit"),
                           (b"07:30,A,go,0,0", "is not a number"),
                           (b"1,Gr\xfaa,go,0,0", "UTF-8"),
                           (b'1,"A,go,0,0\n2,B,go,0,0\n', "quote"),
                           (b'1,"A,go,0,0\n2,"B",go,0,0\n', "quote")):
            with self.subTest(row):
                self.assertRegex(self.refused(start.encode() + row), f"log.csv:7: .*{cause}")
        for content, cause in ((b"", "empty"), (b"time,object,event\n", "no rows"),
                               (HAUL.encode("utf-16"), "UTF-16"), (b"PK\3\4...", "workbook")):
            self.assertIn(cause, self.refused(content))

    def test_spellings_that_look_the_same_are_one_name(self):
        log = "time,object,event\n0,Gr\u00faa 1,go\n1,{},stop\n"
        self.assertEqual(self.trace(log.format("Gru\u0301a\u00a01")),
                         self.trace(log.format("Gr\u00faa 1")))

    def test_standard_input(self):
        self.assertEqual(self.siteplay("import", "-", stdin=HAUL).stdout, self.trace(HAUL))


class Replications(LogCase):
    LOG = table([("scenario", "Replication", "time", "truck", "event")] +
                [(scenario, run, time, "T", f"{scenario}{run:.0f}") for time in (0, 1)
                 for scenario in ("base", "alt") for run in (2.0, 1.0, 10.0)])

    def events(self, *options):
        return re.findall(r"STATE T (\w+)", self.trace(self.LOG, *options))

    def test_the_first_is_taken_and_named(self):
        self.assertEqual(self.events(), ["base1"])
        self.assertRegex(self.imported(self.LOG).stderr,
                         r"(?s)scenario=base.*Replication=1.0.*--where Replication=")

    def test_where_picks_another(self):
        self.assertEqual(self.events("--where", "replication=2"), ["base2"])
        self.assertEqual(self.events("--where", "scenario=alt"), ["alt1"])
        self.assertEqual(self.events("--where", "scenario=alt", "--where", "2=10"), ["alt10"])
        self.assertIn("'base', 'alt'", self.refused(self.LOG, "--where", "scenario=best"))
        self.imported(self.LOG, "--where", "scenario", status=2)

    def test_a_log_that_starts_again_is_not_mixed(self):
        done = self.imported(HAUL + HAUL.replace("haul", "other"))
        self.assertEqual(done.stdout, self.trace(HAUL))
        self.assertIn("line 13", done.stderr)


class Playing(LogCase):
    def test_a_log_plays_as_its_trace_does(self):
        self.write("haul.vtf", self.trace(HAUL, *SERVE))
        self.assertEqual(self.states("log.csv", "--every", 0.5, "--hash", *SERVE),
                         self.states("haul.vtf", "--every", 0.5, "--hash"))
        self.assertEqual(difference(self.still("log.csv", 4, *SERVE), self.still("haul.vtf", 4)), 0)
        self.assertIn("0 errors, 0 warnings",
                      self.siteplay("check", "--motion", "log.csv", *SERVE).stdout)
        self.siteplay("export", "log.csv", "--at", 1, "-o", "x.obj", *SERVE)
        self.assertIn("g T1", (self.folder / "x.obj").read_text())
        self.siteplay("check", "haul.vtf", *SERVE, status=2)

    def test_states_and_services_last_until_the_next_row(self):
        end = self.at(HAUL, 13, *SERVE)
        self.assertEqual(end["objects"]["T2"]["timeInState"],
                         {"queue": 3, "load": 3, "haul": 5, "tip": 1, "return": 1})
        pit = end["nodes"]["Pit"]
        self.assertEqual((pit["served"], pit["meanWait"]), (2, 1.5))
        self.assertAlmostEqual(pit["utilisation"], 6 / 13)
        self.assertIn("Pit.1", end["objects"])

    def test_a_station_has_the_servers_that_the_log_needs(self):
        both = HAUL.replace("0,T2,queue", "0,T2,load")
        self.assertIn("STATION Pit LOAD SERVERS 2;", self.trace(both, *SERVE))
        self.assertIn("STATION Pit;", self.trace(HAUL, "--serve", "LOAD"))
        self.assertRegex(self.refused(HAUL, "--serve", "dig=LOAD"), "no event 'dig'.*'load'")

    def test_a_service_with_no_end_shares_its_time_with_the_trip(self):
        done = self.imported("time,truck,event,place\n0,T,load,A\n10,T,tip,B\n", *SERVE)
        self.assertIn("SERVE T A 5;  AFTER 5 GO T B 5;", done.stdout)
        self.assertIn("line 2", done.stderr)

    def test_tables_of_nodes_and_roads(self):
        self.write("nodes.csv", "Places\nName;X (km);Y (km);Servers\nPit;0;0;3\nBend;0,4;0,3\n"
                                "Dump;0,8;0\n")
        self.write("roads.csv", "from,to,length_km,oneway\nPit,Bend,0.5,no\nBend,Dump,,\n")
        options = ("--nodes", "nodes.csv", "--roads", "roads.csv", *SERVE)
        self.assertIn("ROAD Pit Bend LENGTH 500;\nROAD Bend Dump;\nSTATION Pit LOAD SERVERS 3;",
                      self.trace(HAUL, *options))
        midway = self.at(HAUL, 5.5, *options)
        self.assertEqual(midway["nodes"]["Dump"]["position"], [800, 0, 0])
        self.assertLess(math.dist(midway["objects"]["T1"]["position"], (400, 300, 0)), 100)

    def test_diagnostics_lead_to_the_row(self):
        self.write("log.csv", 'Title\ntime,truck,event,place\n9,T,stop,Far\n0,"a\nb",go,Pit\n'
                              "1,T,go,Pit\n")
        self.write("roads.csv", "from,to\nPit,Dump\n")
        errors = self.siteplay("check", "log.csv", "--roads", "roads.csv", status=1).stderr
        self.assertIn("the place 'Far' is not in roads.csv", errors)
        self.assertRegex(errors, r"log.csv:6:1: error: GO: .*'Far'")
        self.write("log.csv", "time,truck,x,y\n\n\n\n\n\n\n\n0,A,0,0\n0,B,1,0\n9,A,0,0\n")
        self.assertRegex(self.siteplay("check", "--motion", "log.csv").stderr,
                         r"log.csv:(9|10):1: warning: .*\(line (9|10)\) overlap")

    def test_positions(self):
        log = "time,object,x_ft,y_ft,z_ft\n0,A,0,0,0\n10,A,100,-50,4\n10,B,7,7,\n"
        self.assertIn("UNITS LENGTH ft;  UP Z;", self.trace(log))
        for got, wanted in zip(self.at(log, 2.5)["objects"]["A"]["position"], (25, -12.5, 1)):
            self.assertAlmostEqual(got, wanted)
        self.assertNotIn("UP Z", self.trace("time,object,x,y,z\n0,A,0,0,0\n9,A,450,12,-200\n"))
        self.assertIn("--place", self.refused(log, "--serve", "load"))

    def test_the_ground_is_at_the_lowest_position(self):
        log = "time,object,place,x,y,z\n0,A,Pit,0,0,-80\n10,A,Dump,500,60,-70\n"
        self.assertAlmostEqual(self.at(log, 0)["objects"]["A"]["position"][2], -80)

    def test_a_random_model_keeps_its_statistics(self):
        rng = random.Random(3)
        free, rows, waits, busy = [0.0, 0.0], [], [], 0.0
        for truck, arrival in enumerate(sorted(rng.uniform(0, 100) for _ in range(40))):
            start = max(arrival, min(free))
            end = free[free.index(min(free))] = start + rng.uniform(3, 7)
            waits.append(start - arrival)
            busy += end - start
            rows += [(arrival, truck, "wait", "Pit"), (start, truck, "load", "Pit"),
                     (end, truck, "haul", "Pit"), (end + 9, truck, "done", "Gate")]
        last, first = max(rows)[0], min(rows)[0]
        options = ("--serve", "load=LOAD", "--exit", "done")
        pit = self.at(table([("time_min", "truck", "event", "place"), *rows]), last,
                      *options)["nodes"]["Pit"]
        self.assertAlmostEqual(pit["meanWait"], sum(waits) / len(waits), 6)
        self.assertAlmostEqual(pit["utilisation"], busy / 2 / (last - first), 6)
        self.assertIn("0 errors, 0 warnings",
                      self.siteplay("check", "--motion", "log.csv", *options).stdout)

    def test_places_take_their_positions_from_the_log(self):
        log = "time,object,place,x,y\n0,A,Pit,5,6\n10,A,Dump,500,60\n"
        self.assertEqual(self.at(log, 0)["nodes"]["Dump"]["position"], [500, 60, 0])

    def test_each_event_is_a_place_when_there_are_none(self):
        early, late = self.at(WASH, 50), self.at(WASH, 150)
        self.assertEqual(list(early["nodes"]), ["arrival", "line", "wash", "washed", "depart"])
        self.assertEqual((early["nodes"]["line"]["waiting"], early["nodes"]["wash"]["serving"]),
                         (2, 1))
        self.assertEqual({name: each["state"] for name, each in late["objects"].items()},
                         {"B": "wash", "C": "line"})
        self.assertEqual(late["nodes"]["wash"]["utilisation"], 1)
        self.assertIn("0 errors, 0 warnings", self.siteplay("check", "--motion", "log.csv").stdout)

    def test_classes_and_exits(self):
        objects = self.at(HAUL, 0, "--class", "*2=loader", "--class", "mixer-truck")["objects"]
        self.assertEqual([each["class"] for each in objects.values()], ["mixer-truck", "loader"])
        self.assertEqual(list(self.at(HAUL, 13, "--exit", "return")["objects"]), ["T1"])

    def test_names_stay_text(self):
        names = ["007", "7", "7.0", "1e3", "END", "TIME", "NONE", "LOAD", "VIA", "SERVERS", "NA",
                 'a "b"', "it's", "x; END;", "two\nlines; #\nTIME 9;", "a:b", "#1", "// c", "$x",
                 "${1+1}", "back\\", "(1,2,3)", "Grúa “1”", "\u22125", "a.b", "=1+1"]
        rows = [(time, name, name, names[i - time]) for time in (0, 1)
                for i, name in enumerate(names)]
        state = self.at(table([("time", "object", "event", "place"), *rows]), 1)
        self.assertEqual({name: each["state"] for name, each in state["objects"].items()},
                         dict(zip(names, names)))
        self.assertEqual(list(state["nodes"]), names)

    def test_no_input_is_overwritten(self):
        self.write("log.csv", HAUL)
        self.write("nodes.csv", "name,x,y\nPit,0,0\nDump,500,0\n")
        for name in ("log", "nodes"):
            (self.folder / f"{name}.png").symlink_to(f"{name}.csv")
            done = self.siteplay("render", "log.csv", "--nodes", "nodes.csv", "--at", 1,
                                 "-o", f"{name}.png", status=1)
            self.assertIn("imported from that file", done.stderr)
        self.assertEqual((self.folder / "log.csv").read_text(), HAUL)
