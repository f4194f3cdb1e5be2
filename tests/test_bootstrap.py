"""The set-up script, in a checkout whose pip and tools are stand-ins that write down their calls."""

import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins are shell scripts")
PACKAGING = Path(__file__).parents[1] / "packaging"


class Checkout:
    def __init__(self, root: Path) -> None:
        self.root, self.script = root, root / "packaging" / "bootstrap.py"
        (root / ".venv" / "bin").mkdir(parents=True)
        self.script.parent.mkdir()
        shutil.copy(PACKAGING / "bootstrap.py", self.script)
        self.script.with_name("linux_packages.py").write_text("def provide(*_): pass")
        (root / "pyproject.toml").write_text("first")
        self.stand_in("python", "cat; echo chatter")
        for name in ("fourfold", "ruff", "mypy", "lint-imports", "pytest"):
            self.stand_in(name)

    def stand_in(self, name: str, body: str = "") -> None:
        path = self.root / ".venv" / "bin" / name
        path.write_text(f'#!/bin/sh\necho "{name} $*" >>"{self.root}/calls"\n{body}\n')
        path.chmod(0o755)

    def __call__(self, *arguments: str, **options) -> subprocess.CompletedProcess[str]:
        command = [sys.executable, self.script, *arguments]
        return subprocess.run(command, capture_output=True, text=True, input="piped\n", **options)

    def calls(self, containing: str = "") -> list[str]:
        return [line.strip() for line in (self.root / "calls").read_text().splitlines() if containing in line]


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path / "a checkout")


def test_the_command_gets_the_streams_the_folder_and_the_status(checkout, tmp_path):
    checkout.stand_in("fourfold", 'cat; pwd -P; echo "$2$PYTHONDONTWRITEBYTECODE"; exit 1')
    done = checkout("run", "audit", "two words", cwd=tmp_path, env={**os.environ, "PYTHONDONTWRITEBYTECODE": "1"})
    assert (done.returncode, done.stdout) == (1, f"piped\n{tmp_path.resolve()}\ntwo words\n")
    assert "chatter" in done.stderr


def test_it_installs_again_only_for_a_new_extra_or_a_changed_project(checkout):
    checkout("run")
    assert checkout("run").stderr == ""
    checkout("test")
    checkout("run")
    (checkout.root / "pyproject.toml").write_text("second")
    checkout("run")
    assert [call.split()[-1] for call in checkout.calls("pip install")] == [".", ".[test]", ".[test]"]


def test_a_failed_install_is_not_taken_for_a_discrepancy_and_is_tried_again(checkout):
    checkout.stand_in("python", '[ "$3" != install ]')
    assert [checkout("run").returncode for _ in range(2)] == [2, 2]
    assert len(checkout.calls("pip install")) == 2
    assert not checkout.calls("fourfold")


def test_one_failed_check_fails_the_run_but_hides_no_other(checkout):
    checkout.stand_in("mypy", "exit 1")
    done = checkout("test", "-x")
    assert done.returncode == 1
    assert checkout.calls()[-5:] == ["ruff check .", "ruff format --check .", "mypy", "lint-imports", "pytest -x"]
    assert "failed: mypy" in done.stderr


@pytest.mark.parametrize("is_root", [True, False])
def test_missing_system_libraries_are_installed_by_root_and_named_to_others(monkeypatch, is_root):
    spec = importlib.util.spec_from_file_location("linux_packages", PACKAGING / "linux_packages.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    monkeypatch.setattr(module, "LIBRARIES", {"libabsent.so.0": "libabsent0"})
    monkeypatch.setattr(shutil, "which", lambda name: name)
    monkeypatch.setattr(os, "geteuid", lambda: 0 if is_root else 1000)
    said, ran = [], []
    module.provide("run", said.append, lambda *command: ran.append(command) or True)
    assert any("libabsent0" in command for command in ran) == is_root
    assert any("sudo apt-get install" in text and "libabsent0" in text for text in said) != is_root
