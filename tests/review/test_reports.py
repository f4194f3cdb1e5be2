import csv
import hashlib
import re
import shutil
import subprocess
from fractions import Fraction

import openpyxl
import pytest

import fourfold
from fourfold import InputError

AWKWARD = ["<5", "a*", "=1+1", "ab", "<b>粗</b>"]
FIRST = [AWKWARD[i] for i in (0, 0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 1)]
SECOND = [AWKWARD[i] for i in (0, 0, 1, 1, 3, 2, 2, 3, 0, 4, 2, 1)]
# 8 of 12 agree; the margins' products are 3×3 + 3×3 + 2×3 + 2×2 + 2×1 = 30.
KAPPA = Fraction(12 * 8 - 30, 144 - 30)
STUDIES = {
    "typed": lambda: fourfold.agree("82,8/4,6"),
    "awkward labels": lambda: fourfold.agree([*FIRST, None], [*SECOND, "ab"], order=AWKWARD),
    "scores": lambda: fourfold.classify(
        [1, 1, 1, 0, 0, 0], score=[0.9, 0.5, 0.2, 0.5, 0.1, None], threshold=0.5, cost_fn=5, cost_fp=1
    ),
    "frequencies": lambda: fourfold.classify(list("aabb"), list("abab"), count=[5, 0, 3, 0], positive="b"),
    "three raters": lambda: fourfold.agree([1, 2, 2, 1], [1, 2, 1, 1], [1, 2, 2, None]),
}


def checks(path):
    rows = openpyxl.load_workbook(path, data_only=True)["Check"].iter_rows(values_only=True)
    return {row[0]: row[1:4] for row in rows if row[0]}


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_a_spreadsheet_recalculates_the_same_figures(tmp_path):
    for name, study in STUDIES.items():
        study().report(tmp_path / f"{name}.xlsx")
        book = openpyxl.load_workbook(tmp_path / f"{name}.xlsx")  # saving it again drops every stored value
        book.save(tmp_path / f"{name}.xlsx")
        if name == "awkward labels":
            book["Ratings"]["C4"] = "<5"
            book.save(tmp_path / "changed.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [
        "soffice",
        profile,
        "--headless",
        "--convert-to",
        "xlsx",
        "--outdir",
        tmp_path / "out",
        *tmp_path.glob("*.xlsx"),
    ]
    subprocess.run(command, check=True, capture_output=True, timeout=240)
    for name in set(STUDIES) - {"three raters"}:
        verdicts = [row[2] for row in checks(tmp_path / "out" / f"{name}.xlsx").values()]
        assert (name, verdicts.count("same") > 15, "DIFFERS" in verdicts) == (name, True, False)
    assert checks(tmp_path / "out" / "awkward labels.xlsx")["Cohen's kappa"][0] == pytest.approx(float(KAPPA))
    assert checks(tmp_path / "out" / "scores.xlsx")["Area under the ROC curve"] == (0.75, "3/4", "same")
    live, _, verdict = checks(tmp_path / "out" / "changed.xlsx")["Cohen's kappa"]
    assert (live, verdict) == (pytest.approx((12 * 9 - 30) / (144 - 30)), "DIFFERS")


@pytest.mark.parametrize("name", STUDIES)
def test_our_own_workbook_audits_as_consistent(tmp_path, name):
    STUDIES[name]().report(tmp_path / "report.xlsx")
    audit = fourfold.audit(tmp_path / "report.xlsx")
    assert (audit.verdict, [finding.title for finding in audit.findings if finding.verdict != "match"]) == (
        "consistent",
        [],
    )
    assert len(audit.findings) > 5
    assert [line for line in audit.unread if line.endswith(" same")] == []


def test_the_workbook_shows_values_without_calculating_and_keeps_text_as_text(tmp_path):
    STUDIES["awkward labels"]().report(tmp_path / "report.xlsx")
    assert checks(tmp_path / "report.xlsx")["Cohen's kappa"] == (pytest.approx(float(KAPPA)), str(KAPPA), "same")
    cells = [cell for sheet in openpyxl.load_workbook(tmp_path / "report.xlsx") for row in sheet for cell in row]
    assert {cell.data_type for cell in cells if cell.value == "=1+1"} == {"s"}


def test_the_page_holds_the_evidence_and_escapes_labels(tmp_path, run):
    source = tmp_path / "ratings.csv"
    source.write_text("\n".join(["A,B", *map(",".join, zip(FIRST, SECOND, strict=True))]), encoding="utf-8")
    status, _, _ = run("audit", source, "--raters", "A", "B", "--claim", "kappa=.9", "--report", tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert status == 1
    for wanted in (
        str(KAPPA),
        "Discrepant",
        "not stated",
        "Approver",
        "<svg",
        "&lt;b&gt;粗",
        hashlib.sha256(source.read_bytes()).hexdigest(),
    ):
        assert wanted in page
    assert "<b>粗" not in page
    assert "src=" not in page


@pytest.mark.parametrize("name", STUDIES)
def test_a_pdf_is_written(tmp_path, name, qapp):
    STUDIES[name]().report(tmp_path / "r.pdf")
    content = (tmp_path / "r.pdf").read_bytes()
    assert content.startswith(b"%PDF")
    assert content.count(b"/Type /Page\n") >= 2


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler")
@pytest.mark.parametrize("name", STUDIES)
def test_every_heading_reaches_the_pdf(tmp_path, name, qapp):
    for suffix in ("pdf", "html"):
        STUDIES[name]().report(tmp_path / f"r.{suffix}")
    text = subprocess.run(
        ["pdftotext", tmp_path / "r.pdf", "-"], capture_output=True, encoding="utf-8", check=True
    ).stdout
    headings = re.findall(r"<h\d>([\w -]+)</h", (tmp_path / "r.html").read_text(encoding="utf-8"))
    assert len(headings) > 4
    assert [heading for heading in headings if heading not in text] == []


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize("what", ["pairs", "table"])
@pytest.mark.parametrize("name", ["typed", "awkward labels"])
def test_an_export_imports_back_to_the_same_table(tmp_path, suffix, what, name):
    before = STUDIES[name]()
    before.export(tmp_path / f"out{suffix}", what)
    after = fourfold.agree(tmp_path / f"out{suffix}", order=before.categories)
    assert (after.table, after.categories) == (before.table, before.categories)


def test_no_exported_csv_cell_is_a_formula(tmp_path):
    STUDIES["awkward labels"]().export(tmp_path / "out.csv", "pairs")
    cells = {
        cell for row in csv.reader((tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines()) for cell in row
    }
    assert "'=1+1" in cells
    assert "=1+1" not in cells


def test_a_source_is_never_overwritten(tmp_path):
    (tmp_path / "in.csv").write_text(text := "A,B\nyes,no\nno,no\nyes,yes\n")
    with pytest.raises(InputError, match="source file"):
        fourfold.agree(tmp_path / "in.csv", raters=["A", "B"]).export(tmp_path / "in.csv", "pairs")
    assert (tmp_path / "in.csv").read_text() == text


def test_pabak_never_comes_without_kappa_and_the_table():
    result = fourfold.agree("82,8/4,6", only="pabak").to_json()
    assert (set(result["statistics"]), result["table"]) == ({"pabak", "cohen_kappa"}, [[82, 8], [4, 6]])
