"""The Agreement and Classification views: a table, its figures, their working, and what they mean."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QSplitter

from fourfold.gui.categories import rater_names
from fourfold.gui.document import Document
from fourfold.gui.figure_list import FigureList
from fourfold.gui.settings_bar import SettingsBar
from fourfold.gui.table_panel import TablePanel
from fourfold.gui.view import View
from fourfold.gui.widgets import Banner, Choice, Page, column, literal, panel, row
from fourfold.model import working
from fourfold.model.catalogue import AGREE, CATALOGUE, CLASSIFY
from fourfold.model.values import Undefined
from fourfold.report import sections
from fourfold.report.blocks import Block, Heading, Lines, Paragraph
from fourfold.review import edits
from fourfold.review.results import Results
from fourfold.review.study import Study

_WELCOME = (
    "Type four counts into the table, paste a block from a spreadsheet, drop a file on this window, "
    "or pick one of the Examples."
)
_WIDEST_BESIDE = 380  # a wider table goes above the figures


class ResultsView(View):
    def __init__(self, document: Document, view: str) -> None:
        super().__init__(document)
        self._view, self.manual_page = view, "agreement" if view == AGREE else "classification"
        self._settings, self._question = SettingsBar(document, view == CLASSIFY), Banner("Question")
        self.table, self.figures = TablePanel(document, view == CLASSIFY), FigureList(document, view)
        self.working, self.reading = Page("Working"), Page("Reading the result")
        self._top = row(self.table, (self.figures, 1))
        self._top.setSpacing(12)
        self._splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        for part, stretch in ((panel(self._top), 0), (self.working, 1), (self.reading, 1)):
            self._splitter.addWidget(part)
            self._splitter.setStretchFactor(self._splitter.count() - 1, stretch)
        self.setLayout(column(self._settings, self._question, (self._splitter, 1), margin=8))
        self.figures.chosen.connect(self._show_working)

    def _edit(self, title: str, text: str, change: Callable[[Study], Study]) -> Choice:
        return title, partial(self.document.edit, text, change)

    def _ask(self, results: Results) -> bool:
        """Shows what stands in the way of a result, and says whether anything does."""
        analysis, sample = results.analysis, results.sample
        if analysis.problem:
            is_about_positive = "Which class is positive" in str(analysis.problem)
            choices = [
                self._edit(literal(name), "Choose the positive class", partial(edits.choose_positive, label=name))
                for name in sample.categories[:2]
            ]
            advice = "" if is_about_positive else " Ratings and labels can be changed in the Data view."
            self._question.tell(
                analysis.problem.for_window + advice,
                "doubt" if is_about_positive else "bad",
                choices * is_about_positive,
            )
        elif self._view == CLASSIFY and not results.study.dataset.has_reference and sample.n:
            names = enumerate(rater_names(self.document)[:4])
            choices = [
                self._edit(
                    f"Use {literal(name, 20)}", "Choose the reference", partial(edits.use_as_reference, position=i)
                )
                for i, name in names
            ]
            self._question.tell(
                "Sensitivity and specificity need a reference standard. Which rater is it?", "doubt", choices
            )
        elif self._view == AGREE and not (sample.table or sample.panel):
            self._question.tell("Scores have no agreement table until a threshold is set in the Classification view.")
        else:
            self._question.tell("")
            return False
        return True

    def _meaning(self, results: Results) -> Iterator[Block]:
        yield from sections.limits(results)
        yield Paragraph(" ".join(results.reading(self._view)))
        yield from sections.bootstrap(results)
        yield from sections.groups(results)
        yield from sections.per_category(results, self._view)
        yield from sections.pairwise(results)
        if results.analysis.notes:
            yield Paragraph(f"The Data view has notes on how the rows were read ({len(results.analysis.notes)}).", True)
        yield Paragraph(f"Conventions: {'; '.join(results.conventions(self._view))}.", True)

    def refresh(self) -> None:
        results = self.document.results
        self._settings.refresh()
        self.table.setVisible(results.sample.table is not None)
        is_wide = self.table.grid.sizeHint().width() > _WIDEST_BESIDE and results.sample.table is not None
        direction = QBoxLayout.Direction.TopToBottom if is_wide else QBoxLayout.Direction.LeftToRight
        if direction != self._top.direction():
            self._top.setDirection(direction)
            self._top.setStretch(0, int(is_wide))
            self._splitter.setSizes([430, 110, 110] if is_wide else [self.figures.sizeHint().height(), 170, 170])
        is_blocked = self._ask(results)
        self.figures.show_figures(None if is_blocked else results.figures_for(self._view))
        self.reading.show_blocks(
            [] if is_blocked else self._meaning(results) if results.sample.n else [Paragraph(_WELCOME)]
        )

    def _show_working(self) -> None:
        figures, name = self.figures.figures, self.figures.selected
        if figures is None or name is None or name not in figures or not figures.sample.n:
            self.table.grid.highlight(set(), set())
            self.working.show_blocks([Paragraph("Select a figure to see its hand arithmetic here.", True)])
            return
        lines = figures.working(name)
        if (
            name in ("cohen_kappa", "pabak", "prevalence_index", "bias_index")
            and "byrt_identity" in figures
            and not isinstance(figures["cohen_kappa"], Undefined)
        ):
            lines.insert(1, f"Byrt's identity: {figures.working('byrt_identity')[0]}")
        self.table.grid.highlight(*working.numerator_and_denominator(figures.step(name)))
        self.working.show_blocks([Heading(CATALOGUE[name].title, 3), Lines(lines)])
