#!/usr/bin/env python3
"""Sets fourfold up in .venv, then runs it, tests it or bundles it.

usage: python3 packaging/bootstrap.py run [ARGS]       run `fourfold ARGS`
       python3 packaging/bootstrap.py test [ARGS]      lint, type-check and test; ARGS go to pytest
       python3 packaging/bootstrap.py bundle [FOLDER]  build a folder that needs no Python (in dist)
"""

# An old Python must get as far as the message that says it is too old.
from __future__ import annotations

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
STAMP = VENV / "fourfold-stamp"
WINDOWS, LINUX = sys.platform == "win32", sys.platform == "linux"
CHECKS = (["ruff", "check", "."], ["ruff", "format", "--check", "."], ["mypy"], ["lint-imports"])
CANNOT_SET_UP = 2  # status 1 from fourfold means a discrepancy


class SetUpError(Exception):
    pass


def say(text: str) -> None:
    print(f"bootstrap: {text}", file=sys.stderr, flush=True)


def tool(name: str) -> str:
    return str(VENV / "Scripts" / f"{name}.exe" if WINDOWS else VENV / "bin" / name)


def succeeds(*command: str, output: object = sys.stderr) -> bool:
    """Runs a step of the set-up. Standard input and output belong to fourfold, so the step gets neither."""
    try:
        return subprocess.call(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, cwd=ROOT) == 0
    except OSError:
        return False


def recipe() -> str:
    # An editable install holds the checkout's path, so a move dates it just as a new dependency does.
    return f"{ROOT}\n{(ROOT / 'pyproject.toml').read_text(encoding='utf-8')}"


def stamped() -> tuple[set[str], str]:
    """The extras and the recipe of the last install that finished."""
    extras, _, rest = (STAMP.read_text(encoding="utf-8") if STAMP.exists() else "").partition("\n")
    return set(extras.split()), rest


def is_current(extras: set[str]) -> bool:
    installed, made_from = stamped()
    return extras <= installed and made_from == recipe() and all(map(os.path.exists, map(tool, ("python", "fourfold"))))


def make_venv() -> None:
    made_in = stamped()[1].partition("\n")[0]
    has_moved = made_in not in ("", str(ROOT))  # its scripts would still start the Python in the old place
    if not has_moved and succeeds(tool("python"), "-m", "pip", "--version", output=subprocess.DEVNULL):
        return
    say(f"making {VENV}")
    if not succeeds(sys.executable, "-m", "venv", "--clear", str(VENV)):
        raise SetUpError(f"{VENV} could not be made; the reason is above.")


def install(extras: set[str]) -> None:
    with open(__file__, "rb") as lock:
        if not WINDOWS:
            import fcntl

            fcntl.flock(lock, fcntl.LOCK_EX)  # two first runs at once would unpack over each other
        if is_current(extras):
            return
        make_venv()
        extras = extras | stamped()[0]
        say("installing fourfold and its libraries; this happens once")
        target = f".[{','.join(sorted(extras))}]" if extras else "."
        if not succeeds(tool("python"), "-m", "pip", "install", "--disable-pip-version-check", "--editable", target):
            raise SetUpError("pip could not install the libraries; the reason is above. The set-up needs a network.")
        succeeds(tool("python"), "-m", "compileall", "-q", "src")  # pip compiles nothing of an editable package
        STAMP.write_text(f"{' '.join(sorted(extras))}\n{recipe()}", encoding="utf-8")


def set_up(action: str, arguments: list[str]) -> None:
    extras = {action} - {"run"}
    is_ready = is_current(extras)
    opens_window = not arguments or os.path.isfile(arguments[0])
    # The commands work without Qt's libraries, so after the first run they are neither held up nor nagged.
    if LINUX and (extras or opens_window or not is_ready):
        import linux_packages

        linux_packages.provide(action, say, succeeds)
    if not is_ready:
        install(extras)


def run(arguments: list[str]) -> int:
    command = [tool("fourfold"), *arguments]
    if not WINDOWS:  # there, exec returns to the shell at once and loses the exit status
        os.execv(command[0], command)
    return subprocess.call(command)


def test(arguments: list[str]) -> int:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    failures = {}
    for name, *options in (*CHECKS, ["pytest", *arguments]):
        title = " ".join([name, *options])
        say(title)
        status = subprocess.call([tool(name), *options], cwd=ROOT)
        if status:
            failures[title] = status
    say(f"failed: {'; '.join(failures)}" if failures else "everything passed")
    return next(iter(failures.values()), 0)


def bundle(arguments: list[str]) -> int:
    return subprocess.call([tool("python"), str(ROOT / "packaging" / "bundle.py"), *arguments])


def main(action: str = "", *arguments: str) -> int:
    actions = {"run": run, "test": test, "bundle": bundle}
    if action not in actions:
        print(__doc__, file=sys.stderr)
        return 0 if action in ("-h", "--help") else CANNOT_SET_UP
    if sys.version_info < (3, 11):  # noqa: UP036
        say(f"fourfold needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
        return CANNOT_SET_UP
    # Without bytecode every start would compile the source again, which takes longer than most commands.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    try:
        set_up(action, list(arguments))
        return actions[action](list(arguments))
    except (SetUpError, OSError) as error:
        say(str(error))
        return CANNOT_SET_UP
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
