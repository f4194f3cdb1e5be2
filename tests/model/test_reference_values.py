"""Values confirmed against other packages, and the textbook cases."""

import json
from fractions import Fraction
from pathlib import Path

import pytest

import fourfold
from fourfold import Undefined
from fourfold.locate import resource

REFERENCE = Path(__file__).parents[1] / "reference"
CASES = json.loads((REFERENCE / "values.json").read_text())["cases"]
EXAMPLES = json.loads(resource("worked-examples.json").read_text())


def statistics_of(case):
    if case["kind"] == "table":
        return {**fourfold.agree(case["data"]["table"]), **fourfold.classify(case["data"]["table"])}
    path = REFERENCE / case["data"]["file"]
    if case["kind"] == "scores":
        return fourfold.classify(path, actual="actual", score=["score", "score2"])
    return fourfold.agree(path, raters=path.read_text().splitlines()[0].split(",")[1:])


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_reference_values(case):
    found = statistics_of(case)
    for name, right in case["values"].items():
        if right["value"] is None:
            assert isinstance(found[name], Undefined), name
        elif right.get("exact"):
            assert (name, found[name], type(found[name])) == (name, Fraction(right["exact"]), Fraction)
        else:
            assert float(found[name]) == pytest.approx(right["value"], rel=1e-8, abs=0), name


def test_all_the_reference_values_are_there():
    assert sum(len(case["values"]) for case in CASES) == 1008


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example["title"])
def test_worked_examples_on_the_command_line(example, run, tmp_path):
    data = ["--table", example.get("table")]
    if "table" not in example:
        rows = [f"1,{score}" for score in example["positive_scores"]] + [f"0,{s}" for s in example["negative_scores"]]
        (tmp_path / "scores.csv").write_text("\n".join(["actual,score", *rows]))
        data = [tmp_path / "scores.csv", "--actual", "actual", "--score", "score"]
    status, output, _ = run(example["command"], *data, *example["options"], "--json")
    result = json.loads(output)
    assert status == 0
    assert {name: result["statistics"][name]["exact"] for name in example["expect"]} == example["expect"]
    assert result["table"] == example.get("expect_table", result["table"])


@pytest.mark.parametrize(
    ("name", "printed"),
    [  # Stata's kappaetc and diagt, for 82,8/4,6
        ("kappa_student_se", 0.1359),
        ("kappa_student_lower", 0.1643),
        ("gwet_ac1_student_se", 0.0461),
        ("scott_pi_student_upper", 0.7042),
        ("brennan_prediger_student_lower", 0.6304),
        ("krippendorff_alpha_nominal_student_lower", 0.1623),
        ("pabak_clopper_pearson_lower", 0.5995),
        ("mcnemar_corrected_p", 0.3865),
    ],
)
def test_rival_methods(name, printed):
    assert float(fourfold.agree("82,8/4,6")[name]) == pytest.approx(printed, abs=5e-5)
