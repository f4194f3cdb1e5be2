"""Opens a window and exits as soon as it is painted and has a widget in focus: window_start.py fourfold|empty."""

import os
import sys

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication


def exit_if_ready() -> None:
    for window in QApplication.topLevelWidgets():
        if window.isVisible() and window.windowHandle().isExposed() and window.focusWidget():
            QApplication.processEvents()
            os._exit(0)  # closing is no part of starting


def main(which: str) -> None:
    application = QApplication([])
    timer = QTimer(interval=1)
    timer.timeout.connect(exit_if_ready)
    timer.start()
    if which == "fourfold":
        from fourfold import cli

        sys.exit(cli.main([]))
    import pyqtgraph

    window = pyqtgraph.PlotWidget()
    window.show()
    window.setFocus()
    application.exec()


if __name__ == "__main__":
    main(sys.argv[1])
