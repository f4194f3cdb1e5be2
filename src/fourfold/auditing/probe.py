"""A small data set on which each convention gives a different answer, to learn which ones a package follows."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from fourfold.auditing import intake, mistakes
from fourfold.auditing.case import Case, Mistake
from fourfold.auditing.judge import Scenario, Target, judge
from fourfold.auditing.reader import read_text
from fourfold.auditing.targets import settle
from fourfold.data.analysis import analyse
from fourfold.data.dataset import Dataset
from fourfold.data.delimited import sheet_of_text
from fourfold.data.labels import Rules
from fourfold.data.layout import Layout
from fourfold.data.load import load
from fourfold.data.rows import Rows
from fourfold.data.source import Source
from fourfold.model.sample import Settings

INSTRUCTIONS = """Run these through the software with its defaults, print four decimals, and paste all that it prints:
1. sensitivity, specificity, precision and kappa of `predicted` against `actual`, where yes is positive;
2. the AUC of `score` against `actual`, and the same four figures at the threshold 0.5;
3. weighted kappa of `grade_a` and `grade_b`, whose order is low, mid, high;
4. the precision of `never` against `actual`."""


def _repeat(*runs: tuple[str, int]) -> list[str]:
    return [value for value, count in runs for _ in range(count)]


def probe_rows() -> list[list[str]]:
    columns = {
        "actual": _repeat(("yes", 23), ("no", 37)),
        "predicted": _repeat(("yes", 14), ("no", 5), ("", 4), ("yes", 9), ("no", 26), ("", 2)),
        "score": _repeat(
            ("0.9", 8),
            ("0.7", 6),
            ("0.5", 5),
            ("0.3", 3),
            ("0.1", 1),
            ("0.9", 1),
            ("0.7", 3),
            ("0.5", 7),
            ("0.3", 11),
            ("0.1", 15),
        ),
        "grade_a": _repeat(("low", 22), ("mid", 21), ("high", 17)),
        "grade_b": _repeat(
            ("low", 15), ("mid", 6), ("high", 1), ("low", 5), ("mid", 9), ("high", 7), ("mid", 4), ("high", 13)
        ),
        "never": ["no"] * 60,
    }
    return [["id", *columns], *([str(i), *row] for i, row in enumerate(zip(*columns.values(), strict=True), 1))]


def probe_values() -> list[list[str | float | None]]:
    """The same rows with the scores as numbers, for a spreadsheet."""
    return [[float(cell) if "." in cell else cell for cell in row] for row in probe_rows()]


# Each convention: its mistake, and what to say when the software does not make it.
_AXES = ("Axes", mistakes.transposed, "The actual class is the reference, as meant.")
_POSITIVE = ("Positive class", mistakes.positive_class, "'yes' is positive, as meant.")
_TASKS: list[tuple[Layout, Rules, Settings, list[tuple[str, Mistake, str]]]] = [
    (
        Layout(actual="actual", predicted=("predicted",)),
        Rules(),
        Settings(),
        [("Blanks", intake.missing_policy, "Rows with a blank are left out."), _AXES, _POSITIVE],
    ),
    (
        Layout(actual="actual", score=("score",)),
        Rules(),
        Settings(threshold=Fraction(1, 2)),
        [
            ("Threshold", mistakes.tie_rule, "A score equal to the threshold is positive (≥)."),
            ("AUC ties", mistakes.auc_ties, "A tied pair counts one half."),
            _AXES,
            _POSITIVE,
        ],
    ),
    (
        Layout(raters=("grade_a", "grade_b")),
        Rules(order=("low", "mid", "high")),
        Settings(weights="linear"),
        [
            ("Category order", mistakes.category_order, "The order is kept."),
            ("Weights", mistakes.weights, "Weights are linear."),
        ],
    ),
    (
        Layout(actual="actual", predicted=("never",)),
        Rules(),
        Settings(),
        [("Undefined values", mistakes.undefined_as_zero, "0/0 is left undefined.")],
    ),
]


@dataclass(frozen=True)
class Convention:
    topic: str
    finding: str  # empty when the printout does not show
    is_standard: bool = False


def _combinations(
    case: Case, scenario: Scenario, topics: list[tuple[str, Mistake, str]]
) -> Iterator[tuple[Scenario, dict[str, Convention]]]:
    if not topics:
        yield scenario, {}
        return
    (topic, mistake, standard), rest = topics[0], topics[1:]
    choices = [(scenario, Convention(topic, standard, True))]
    choices += [(guess.scenario, Convention(topic, guess.text)) for guess in mistake(case, scenario)]
    for chosen, convention in choices:
        yield from ((final, {topic: convention, **others}) for final, others in _combinations(case, chosen, rest))


def conventions(printed: str) -> list[Convention]:
    """Which conventions the software that printed this follows."""
    text = "\n".join(",".join(row) for row in probe_rows())
    source = Source("probe", lambda _: sheet_of_text(text, "probe"))
    tasks: list[list[tuple[set[tuple[int, int] | None], dict[str, Convention]]]] = []
    for layout, rules, settings, topics in _TASKS:
        rows = load([source], layout)
        assert isinstance(rows, Rows)
        analysis = analyse(Dataset(rows, bool(layout.actual), rules, settings))
        printout, truth = read_text(printed, analysis.sample.categories), Scenario(analysis.sample)
        targets: list[Target] = [
            t for t in settle(printout, analysis.sample, True) if not t.is_count and t.part == "value"
        ]
        if layout.predicted == ("never",):
            targets = [target for target in targets if target.names == ("ppv",) and not target.printed.value]
        case = Case(analysis, printout, truth, judge(targets, truth))
        tasks.append(
            [
                ({t.claim.span for t in targets if s.reproduces(t)}, said)
                for s, said in _combinations(case, truth, topics)
            ]
        )
    found: dict[str, Convention] = {}
    while tasks:
        # The task that accounts for most figures claims them, so that no figure is evidence twice.
        task = max(tasks, key=lambda task: max(len(spans) for spans, _ in task))
        tasks.remove(task)
        best = max((spans for spans, _ in task), key=len)
        fits = [said for spans, said in task if len(spans) == len(best)]
        if all(spans == best for spans, _ in task if len(spans) == len(best)) and best:
            for topic in fits[0]:
                if len({said[topic] for said in fits}) == 1:
                    found.setdefault(topic, fits[0][topic])
        tasks = [[(spans - best, said) for spans, said in other] for other in tasks]
    topics_in_order = dict.fromkeys(topic for *_, topics in _TASKS for topic, _, _ in topics)
    return [found.get(topic, Convention(topic, "")) for topic in topics_in_order]
