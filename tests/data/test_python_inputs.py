"""Lists, arrays and data frames."""

import subprocess
import sys
from fractions import Fraction as F

import numpy as np
import polars as pl
import pytest

from fourfold import agree, classify
from fourfold.errors import InputError

FIRST, SECOND = [1, 1, 0, 0, 1], [1, 0, 0, 0, None]


@pytest.mark.parametrize(
    "second",
    [
        SECOND,
        tuple(SECOND),
        ["1", 0.0, 0, np.int8(0), float("nan")],
        [True, False, False, False, None],
        np.array(SECOND, float),
        np.array(SECOND, object),
        np.ma.array([1, 0, 0, 0, 1], mask=[0, 0, 0, 0, 1]),
        pl.Series(SECOND),
        pl.Series(["1", "0", "0", "0", None], dtype=pl.Categorical),
    ],
)
def test_sequences(second):
    result = agree(np.array(FIRST), second)
    assert (result.table, result["cohen_kappa"], result.rows.read) == ([[1, 1], [0, 2]], F(1, 2), 5)


@pytest.mark.parametrize("frame", [dict, pl.DataFrame])
def test_frames(frame):
    data = frame({"id": range(5), "p": FIRST, "q": SECOND, "n": [2, 1, 1, 1, 9]})
    assert agree(data, raters=["p", "q"], count="n").table == [[2, 1], [0, 2]]
    assert classify(data, actual="q", predicted="p").table == [[1, 0], [1, 2]]


def test_counts_as_an_array():
    assert agree(np.array([[82, 8], [4, 6]]))["cohen_kappa"] == F(23, 53)


def test_a_mask_against_zeros_and_ones():
    scores = np.array([0.9, 0.2, 0.6, 0.1])
    assert classify([1, 1, 0, 0], scores > 0.5).table == [[1, 1], [1, 1]]
    assert classify([1, 1, 0, 0], predicted=scores > 0.15).table == [[2, 0], [1, 1]]


def test_a_single_precision_score_ties_with_its_threshold():
    assert classify([1, 0], score=np.array([0.7, 0.1], np.float32), threshold=0.7).table == [[1, 0], [0, 1]]


def test_other_roles_as_sequences():
    result = agree(FIRST, SECOND, group=list("aabbb"), id=range(5))
    assert result.groups["b"].table == [[0, 0], [0, 2]]
    result = classify(actual=[1, 1, 0, 0], score=[[0.8, 0.4, 0.7, 0.3], [4, 3, 2, 1]])
    assert (result["auc"], result.second["auc"]) == (F(3, 4), 1)
    assert agree(id=[1, 2, 1, 2], by=list("ppqq"), rating=list("ynyy")).table == [[1, 0], [1, 0]]


@pytest.mark.parametrize(
    "data", [([1, 0], [1]), ([], []), ([1, 0],), (5,), ({1, 0}, {1, 0}), (np.eye(2), np.eye(2)), ([1, 0], "ab"), ({},)]
)
def test_what_cannot_be_paired(data):
    with pytest.raises(InputError):
        agree(*data)


def test_a_typed_table_loads_no_array_library():
    script = "import sys, fourfold.cli as c; c.main(['agree', '--table', '8,1/2,6']); print(sorted(sys.modules))"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "'polars'" not in loaded
    assert "'numpy'" not in loaded


def test_a_lazy_frame_is_collected():
    frame = pl.LazyFrame({"a": list("yyn"), "b": list("ynn")})
    assert agree(frame, raters=["a", "b"]).table == [[1, 1], [0, 1]]
