"""Takes the place of PyInstaller's hook, to leave out Qt plugins before their libraries are traced."""

from PyInstaller.utils.hooks.qt import add_qt6_dependencies

# The window needs no GTK, OpenGL, embedded screen, remote screen, on-screen keyboard or PDF reader.
UNUSED = (
    "gtk3",
    "egl",
    "glx",
    "linuxfb",
    "vkkhr",
    "evdev",
    "graphics-integration",
    "vnc",
    "tuio",
    "virtualkey",
    "qpdf",
)

hiddenimports, binaries, datas = add_qt6_dependencies(__file__)
binaries = [(file, to) for file, to in binaries if not any(part in file.rpartition("PySide6")[2] for part in UNUSED)]
