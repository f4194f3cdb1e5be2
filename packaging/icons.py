"""Draws the icon in the formats that Windows and macOS want."""

from pathlib import Path

from PySide6.QtCore import QCoreApplication, QSize
from PySide6.QtGui import QImageReader

_PIXELS = {".ico": 256, ".icns": 512}


def draw_icon(svg: Path, path: Path) -> Path:
    _application = QCoreApplication.instance() or QCoreApplication([])  # finds the image plugins
    reader = QImageReader(str(svg))
    reader.setScaledSize(QSize(_PIXELS[path.suffix], _PIXELS[path.suffix]))
    if not reader.read().save(str(path)):
        raise OSError(f"Qt could not draw {svg} as {path}.")
    return path
