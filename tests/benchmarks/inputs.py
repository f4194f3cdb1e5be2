"""The benchmarks' input files, each made the first time that it is wanted."""

import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

DEFAULT_FOLDER = Path(tempfile.gettempdir()) / "fourfold-benchmark"
_MILLION = 1_000_000


def _ratings(rows: int, path: Path) -> None:
    subprocess.run([sys.executable, Path(__file__).parent / "peers" / "make_input.py", str(rows), path], check=True)


def _distinct_scores(rng: random.Random) -> Iterator[str]:
    yield "actual,score\n"
    for rank in rng.sample(range(_MILLION), _MILLION):
        yield f"{int(rng.random() < (rank / _MILLION) ** 3)},{(rank + 0.5) / _MILLION:.7f}\n"


def _clustered_ratings(rng: random.Random) -> Iterator[str]:
    yield "site,rater_a,rater_b\n"
    for site in range(2000):
        prevalence = rng.random()
        for _ in range(100):
            actual = rng.random() < prevalence
            a, b = ("yes" if actual == (rng.random() < 0.9) else "no" for _ in range(2))
            yield f"site-{site},{a},{b}\n"


def _text(lines: Callable[[random.Random], Iterator[str]], path: Path) -> None:
    with path.open("w", newline="") as file:
        file.writelines(lines(random.Random(1)))


_MAKERS = {
    "200.csv": partial(_ratings, 200),
    "1m.csv": partial(_ratings, _MILLION),
    "10m.csv": partial(_ratings, 10 * _MILLION),
    "200k.xlsx": partial(_ratings, 200_000),
    "1m-distinct.csv": partial(_text, _distinct_scores),
    "200k-clustered.csv": partial(_text, _clustered_ratings),
}


def input_file(folder: Path, name: str) -> Path:
    path = folder / name
    if not path.exists():
        print(f"making {path}", file=sys.stderr)
        folder.mkdir(parents=True, exist_ok=True)
        unfinished = folder / f"unfinished-{name}"  # so that an interrupted run leaves no short file to be timed
        _MAKERS[name](unfinished)
        unfinished.rename(path)
    return path
