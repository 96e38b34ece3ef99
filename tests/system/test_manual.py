"""The manual keeps to the product."""
import re
import subprocess
import sys

from harness import ROOT, SITEPLAY, Case


class Manual(Case):
    def test_links_lead_somewhere(self):
        for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
            for target in re.findall(r"\]\((?!https:)([^)#]+)", page.read_text()):
                self.assertTrue((page.parent / target).exists(), f"{page.name}: {target}")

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
        trace = re.search(r"```\n(UNITS.*?)```", (ROOT / "README.md").read_text(), re.S)[1]
        self.assertEqual(self.siteplay("check", "--motion", "-", stdin=trace).stderr, "")
        tipping, = self.states("-", "--at", 0.65, stdin=trace)
        self.assertEqual(tipping["objects"]["T1"]["position"], [200, 0, -60])
        self.assertGreater(tipping["fluids"]["T1.dirt"]["live"], 0)
