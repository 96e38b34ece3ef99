"""The manual keeps to the product."""
import re
import shlex
import subprocess
import sys

from harness import ROOT, SITEPLAY, Case

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
README = PAGES[0].read_text()


def anchors(page):
    """As GitHub makes them from the headings."""
    prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.S)
    titles = (re.sub(r"\]\(.*?\)", "", title) for title in re.findall(r"^#+ (.*)", prose, re.M))
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


class Manual(Case):
    def test_links_lead_somewhere(self):
        for page in PAGES:
            for name, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)", page.read_text()):
                with self.subTest(page=page.name, link=f"{name}#{anchor}"):
                    target = page.parent / name if name else page
                    self.assertTrue(target.exists())
                    self.assertTrue(not anchor or anchor in anchors(target))

    def test_the_readme_lists_every_page(self):
        self.assertEqual([page.name for page in PAGES[1:]
                          if f"(docs/{page.name})" not in README.split("## The manual")[1]], [])

    def test_the_options_in_the_manuals_commands_exist(self):
        commands = re.findall(r"^  siteplay (\w+)", self.siteplay("--help").stdout, re.M)
        options = {command: re.findall(r"^  (--\S+)", self.siteplay(command, "--help").stdout, re.M)
                   for command in commands}
        for page in PAGES:
            for call in re.findall(r"(?<!-m )(?<![\w-])siteplay ([^`|#)\n]*)", page.read_text()):
                known = options.get(call.split(" ")[0], [*options["play"], "--version"])
                self.assertLessEqual(set(re.findall(r"--[\w-]+", call)), set(known),
                                     f"{page.name}: {call}")

    def test_the_reference_is_current(self):
        page = subprocess.check_output([sys.executable, ROOT / "docs/reference.py", SITEPLAY])
        self.assertTrue(page == (ROOT / "docs/statements.md").read_bytes(),
                        "run docs/reference.py > docs/statements.md")

    def test_each_group_has_an_example_that_plays(self):
        for section in (ROOT / "docs/statements.md").read_text().split("\n## ")[1:]:
            with self.subTest(section.splitlines()[0]):
                example = re.search(r"```\n(.*)```", section, re.S)
                self.assertTrue(example, "add one to docs/examples")
                keywords = re.findall(r"^\| `(\w+)", section, re.M)
                self.assertTrue(set(keywords) & set(re.findall(r"\w+", example[1])))
                done = self.siteplay("check", "--motion", "-", stdin=example[1])
                self.assertEqual(done.stderr, "")
                self.assertNotEqual(*(self.states("-", "--at", 3, stdin=trace)
                                      for trace in (example[1], "TIME 3;")))

    def test_the_readme_trace_is_sound(self):
        trace = re.search(r"```\n(UNITS.*?)```", README, re.S)[1]
        self.assertEqual(self.siteplay("check", "--motion", "-", stdin=trace).stderr, "")
        end, = self.states("-", "--at", 6.5, stdin=trace)
        self.assertEqual([node["served"] for node in end["nodes"].values()], [1, 1])
        self.assertAlmostEqual(end["heaps"]["volume"], 12)

    def test_the_readme_log_is_the_tutorials_and_plays(self):
        log, *options = shlex.split(re.search(r"^build/siteplay (\S+\.csv.*)", README, re.M)[1])
        self.assertIn(f"```csv\n{(ROOT / log).read_text()}```",
                      (ROOT / "docs/tutorial.md").read_text())
        done = self.siteplay("render", ROOT / log, *options, "--at", 1, "--size", "64x36",
                             "-o", self.folder / "log.png")
        self.assertNotIn("warning", done.stderr)
