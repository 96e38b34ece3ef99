"""Joins src/python with the web player and the bundled models.

    python_package.py wheel BUILD_FOLDER OUTPUT_FOLDER     builds the wheel there
    python_package.py folder BUILD_FOLDER OUTPUT_FOLDER    writes the package there, as siteplay/
"""
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def write_package(build: Path, package: Path) -> None:
    shutil.rmtree(package, ignore_errors=True)
    shutil.copytree(ROOT / "src/python/siteplay", package,
                    ignore=shutil.ignore_patterns("__pycache__"))
    data = package / "data"
    (data / "models").mkdir(parents=True)
    for model in ROOT.glob("models/*.glb"):
        shutil.copy(build / "models" / model.stem, data / "models")
    if (build / "siteplay-player.html").exists():
        shutil.copy(build / "siteplay-player.html", data / "player.html")
    version, = re.findall(r"^CMAKE_PROJECT_VERSION:\w+=(.*)",
                          (build / "CMakeCache.txt").read_text("utf-8"), re.M)
    (data / "version.txt").write_text(version + "\n")
    statements = (ROOT / "docs/statements.md").read_text("utf-8")  # from the program's own table
    forms = re.findall(r"^\| `([A-Z][^`]*)`", statements, re.M)
    (data / "forms.txt").write_text("\n".join(forms).replace("\\|", "|") + "\n", "utf-8")


def build_wheel(build: Path, output: Path) -> None:
    if not (build / "siteplay-player.html").exists():
        sys.exit("the wheel needs the web player, which `./run web` builds")
    with tempfile.TemporaryDirectory() as project:
        write_package(build, Path(project, "siteplay"))
        shutil.copy(ROOT / "src/python/pyproject.toml", project)
        subprocess.run([sys.executable, "-m", "pip", "wheel", "--quiet", "--no-index", "--no-deps",
                        "--no-build-isolation", "--no-cache-dir", "--wheel-dir", output, project],
                       check=True)


if __name__ == "__main__":
    job, build, output = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])
    if job == "wheel":
        build_wheel(build, output)
    else:
        write_package(build, output / "siteplay")
