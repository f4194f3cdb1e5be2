"""How a package call, and where it prints its main figures, is described.

In code and patterns, `@name` is filled in by `runners.fill`. R code has the data frame `d` and its cross-table `tab`;
Python code has `df`, `labels` and `table`, and each column under its own name. A pattern's key names its figures in
order: `#` captures one, `~` skips one, and a space stands for any white space. A name ending in % is a percentage.
"""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Printer:
    package: str
    kinds: str
    code: str
    figures: dict = field(default_factory=dict)
    # bare: unreadable without the echoed command. both: prints both classes. named: says which weights it used.
    # ge: has its own threshold rule. fixed: needs the stated categories. luck: right only on some data.
    traits: str = ""
    fault: tuple = ()  # For a call that is itself the mistake: the cause, other acceptable causes and a note.


PAIR, CLASS2, CLASSES = "pair2 pairk", "class2 cut", "class2 cut classk"
