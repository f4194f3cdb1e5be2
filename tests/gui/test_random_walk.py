"""Seeded random use of the real window. pytest-qt fails the test on any exception in a slot."""

import random

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QMenu

from fourfold.review.results import Results

FILES = [
    "A,B\nlow,low\nlow,mid\nmid,mid\nhigh,Mid\nhigh,high\n,low\nNA,high\n",
    "actual,score,score2\n1,.9,.2\n1,.5,.7\n0,.5,.1\n0,.2,.8\n1,,.3\n0,.1,.4\n",
    "r1,r2,r3\n1,1,2\n2,2,2\n3,,3\n1,2,1\n3,3,3\n",
]
TYPED = ["7\t", "0\n", "12\n", "-1\n", "yes\n", "0.5\n", "kappa = 0.43\n", "mid\t"]
KEYS = [Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Down, Qt.Key.Key_Delete, Qt.Key.Key_Escape, Qt.Key.Key_Tab]
# These leave the review, or open a window of the system's.
AVOIDED = (
    "File",
    "Help",
    "Theme",
    "Open",
    "Import",
    "Save",
    "Export",
    "Report",
    "PDF",
    "Web",
    "Excel",
    "Apply",
    "Plots",
    "Studies",
)


def trigger_something(menu, chance):
    if isinstance(menu, QMenu):
        menu.aboutToShow.emit()
    entries = [
        a for a in menu.actions() if a.text() and a.isEnabled() and not a.text().replace("&", "").startswith(AVOIDED)
    ]
    if entries:
        entry = chance.choice(entries)
        trigger_something(entry.menu(), chance) if entry.menu() else entry.trigger()


def act(user, chance):
    def visible(kind):
        return [widget for widget in user.window.findChildren(kind) if widget.isVisible() and widget.isEnabled()]

    match chance.randrange(9):
        case 0:
            user.control(chance.choice("12345678"))
        case 1 | 2 if QApplication.focusWidget() and not isinstance(QApplication.focusWidget(), QAbstractButton):
            user.type(chance.choice(TYPED))
        case 3:
            user.press(chance.choice(KEYS))
        case 4:
            user.control(chance.choice("zzy"))
        case 5:
            trigger_something(user.window.menuBar(), chance)
        case 6:
            QTest.keyClick(chance.choice(visible(QComboBox)), chance.choice([Qt.Key.Key_Up, Qt.Key.Key_Down]))
        case 7:
            button = chance.choice(
                [b for b in visible(QAbstractButton) if b.text() and not b.text().startswith(AVOIDED)]
            )
            trigger_something(button.menu(), chance) if getattr(button, "menu", bool)() else QTest.mouseClick(
                button, Qt.MouseButton.LeftButton
            )
        case 8:
            plot = user.find(chance.choice(["kappaPlot", "rocPlot"]))
            QTest.mouseClick(
                plot.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(chance.randrange(300), chance.randrange(150))
            )
    user.wait()
    while dialog := user.dialog():
        if hasattr(dialog, "setTextValue"):
            dialog.setTextValue(chance.choice(["yes", "new", "NA", "", "90%"]))
        dialog.accept()
        user.wait()
    user.activate()


@pytest.mark.parametrize("seed", range(4))
def test_the_screen_always_shows_the_study_and_everything_can_be_undone(user, write, seed):
    chance, document = random.Random(seed), user.window.document
    start = document.review
    if seed % 4 < len(FILES):
        user.import_files(write("data.csv", FILES[seed % 4]))
    for _ in range(120):
        act(user, chance)
        if table := Results(document.what_if or document.study).sample.table:
            assert user.counts() == [list(row) for row in table.counts]
    while document.undo_stack.canUndo():
        user.menu("Edit", "Undo")
    assert document.review is start
