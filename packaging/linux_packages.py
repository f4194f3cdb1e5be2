"""Finds what Linux lacks that pip cannot supply, and installs it or says how to."""

import ctypes
import importlib.util
import os
import shlex
import shutil
from collections.abc import Callable
from pathlib import Path

# What QtGui and its X11 plugin load, with the Debian package of each. Those packages bring the rest.
LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libfontconfig.so.1": "libfontconfig1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
}


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _has_calc() -> bool:
    office = shutil.which("soffice")  # Writer alone installs this too
    return office is not None and Path(office).resolve().with_name("scalc").exists()


def missing(action: str) -> dict[str, str]:
    """Each thing that the action lacks, with its Debian package."""
    lacking = {library: package for library, package in LIBRARIES.items() if not _loads(library)}
    if not importlib.util.find_spec("ensurepip"):
        lacking["Python's venv module"] = "python3-venv"
    if action == "test" and not any(Path("/usr/share/fonts").rglob("DejaVuSans.ttf")):
        lacking["the DejaVu fonts"] = "fonts-dejavu-core"
    if action == "test" and not _has_calc():
        lacking["LibreOffice Calc (one test skips without it)"] = "libreoffice-calc"
    if action == "bundle" and not shutil.which("objdump"):
        lacking["objdump"] = "binutils"
    return lacking


def provide(action: str, say: Callable[[str], None], succeeds: Callable[..., bool]) -> None:
    """Never stops the set-up, since the commands run without any of these."""
    lacking = missing(action)
    if not lacking:
        return
    if not shutil.which("apt-get"):
        say(f"install the system packages that provide {', '.join(lacking)}")
        return
    install = ["apt-get", "install", "-y", "--no-install-recommends", *lacking.values()]
    if os.geteuid() == 0:
        say(f"installing {', '.join(lacking.values())}")
        succeeds("apt-get", "update", "-q")  # one unreachable source fails this, though the others may serve
        if succeeds("env", "DEBIAN_FRONTEND=noninteractive", *install):
            return
    say(f"some system packages are missing. This installs them:\n\n    sudo {shlex.join(install)}\n")
