"""Builds a folder that runs with no Python and no network: bundle.py [FOLDER]."""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
# On macOS the app declares its own file type.
DESKTOP_FILES = {
    "linux": ("desktop/register.sh", "desktop/fourfold.desktop", "desktop/fourfold.xml", "../resources/icon.svg"),
    "win32": ("desktop/register.cmd",),
}


def main() -> int:
    parser = argparse.ArgumentParser("bootstrap.py bundle", description="Builds FOLDER/fourfold.")
    parser.add_argument("folder", nargs="?", metavar="FOLDER", type=Path, default=HERE.parent / "dist")
    folder = parser.parse_args().folder.resolve()
    bundle = folder / "fourfold"
    # PyInstaller empties its target, and the checkout itself is likely to have this very name.
    if bundle.exists() and not (bundle / "_internal").is_dir():
        parser.error(f"{bundle} exists and is not an earlier bundle. Choose another folder.")
    with tempfile.TemporaryDirectory() as work:
        options = ["--noconfirm", "--log-level=WARN", f"--distpath={folder}", f"--workpath={work}"]
        if status := subprocess.call([sys.executable, "-m", "PyInstaller", *options, str(HERE / "fourfold.spec")]):
            return status
    for name in DESKTOP_FILES.get(sys.platform, ()):
        (bundle / "desktop").mkdir(exist_ok=True)
        shutil.copy(HERE / name, bundle / "desktop")
    print(bundle)
    return 0


if __name__ == "__main__":
    sys.exit(main())
