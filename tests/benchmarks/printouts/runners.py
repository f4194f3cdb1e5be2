"""Run a package call in R, Python or PSPP, and read the figures back from what it printed."""

import contextlib
import io
import json
import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
from pycm import ConfusionMatrix
from sklearn import metrics
from statsmodels.stats import contingency_tables, inter_rater
from studies import write_csv

NUMBER = r"(?:-?\d*\.?\d+(?:e[-+]?\d+)?(?![\d.])|NaN|NA|nan)"
UTF8 = os.environ | {"LC_ALL": "C.UTF-8"}


def frame(study):
    """The columns and rows handed to the package. A threshold is applied here, as the user's script would."""
    if study.kind != "cut":
        return study.columns, study.rows
    rows = [(*pair, row[1]) for pair, row in zip(study.pairs(), study.rows, strict=True)]
    return [study.columns[0], "predicted", study.columns[1]], rows


def fill(template, study, places=3):
    columns, linear = frame(study)[0], study.weights == "linear"
    words = {
        "a": columns[0],
        "b": columns[1],
        "score": columns[-1],
        "pos": study.labels[0],
        "neg": study.labels[1],
        "threshold": study.threshold,
        "level": study.level,
        "places": places,
        "weights": study.weights,
        "power": 1 if linear else 2,
        "irr": "equal" if linear else "squared",
        "vcd": "Equal-Spacing" if linear else "Fleiss-Cohen",
    }
    return re.sub(r"@([a-z]+)", lambda match: str(words[match[1]]), template)


def read(printer, study, text):
    """The figures by name, or None if one is not there, as when a p-value is printed as a bound."""
    printed = {}
    for names, pattern in printer.figures.items():
        pattern = fill(pattern, study).replace(" ", r"\s*").replace("#", f"({NUMBER})").replace("~", NUMBER)
        match = re.search(pattern, text)
        if not match:
            return None
        for name, figure in zip(names.split(), match.groups(), strict=True):
            printed[name.rstrip("%")] = figure + "%" * name.endswith("%")
    return printed


class Runner:
    """Keeps one R process for the whole run, since loading the packages costs more than all the calls."""

    def __init__(self, rscript, folder):
        self.folder = Path(folder)
        command = [rscript, "--vanilla", str(Path(__file__).with_name("console.R"))]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=UTF8)

    def close(self):
        self.process.communicate()

    def r(self, code, study, echo):
        columns, rows = frame(study)
        write_csv(self.folder / "d.csv", columns, rows)
        setup = [
            "d <- read.csv('d.csv', colClasses = 'character', na.strings = '')",
            f"d[] <- lapply(d, function(x) factor(x, c({json.dumps(study.labels)[1:-1]})))",
            f"d${columns[-1]} <- read.csv('d.csv')${columns[-1]}" if study.scored else "",
            "tab <- table(d[1:2])",
        ]
        (self.folder / "setup.R").write_text("\n".join(setup) + "\n")
        (self.folder / "job.R").write_text(code.replace("'", '"') + "\n")
        print(self.folder, "TRUE" if echo else "FALSE", sep="\n", file=self.process.stdin, flush=True)
        reply = self.process.stdout.readline().strip()
        if reply != "ok":
            raise RuntimeError(f"R failed on {code!r}: {reply or 'the process ended'}")
        return (self.folder / "out.txt").read_text(encoding="utf-8")

    def python(self, code, study, echo):
        columns, rows = frame(study)
        df = pd.DataFrame(rows, columns=columns)
        names = vars(metrics) | vars(inter_rater) | vars(contingency_tables) | dict(df.items())
        names |= {"df": df, "labels": study.labels, "table": np.array(study.table())}
        names |= {"pd": pd, "json": json, "ConfusionMatrix": ConfusionMatrix}
        with contextlib.redirect_stdout(io.StringIO()) as out:
            for line in code.splitlines():
                if echo:
                    print(">>>", line)
                exec(compile(line, "<stdin>", "single"), names)
        return out.getvalue()

    def pspp(self, code, study, echo):
        codes = {label: i for i, label in enumerate(study.labels, 1)}
        a, b = study.columns
        rated = a if study.scored else f"{a} {b}"
        syntax = [
            "SET FORMAT=F8.3.",
            f"DATA LIST FREE /{a} {b}.",
            "BEGIN DATA.",
            *(f"{codes[x]} {y if study.scored else codes[y]}" for x, y in study.rows),
            "END DATA.",
            f"FORMATS {rated} (F1.0).",
            f"VALUE LABELS {rated} " + " ".join(f"{i} '{label}'" for label, i in codes.items()) + ".",
            code,
        ]
        (self.folder / "job.sps").write_text("\n".join(syntax) + "\n")
        # Alternate between the formats by the parity of n, which needs no random state here.
        command = ["pspp", "-O", f"format={'csv' if len(study.rows) % 2 else 'txt'}", "job.sps"]
        done = subprocess.run(command, cwd=self.folder, env=UTF8, capture_output=True, encoding="utf-8", check=True)
        return (code + "\n\n" if echo else "") + done.stdout
