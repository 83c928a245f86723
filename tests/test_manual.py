"""Runs the manual's examples, each page in an empty folder.

In a `console` block, each `$ housemath ...` line is run, and every line shown under it must be in
its output, in order; `...` stands for any text. A `pycon` block is a doctest. A block with
`title="NAME"` is written to that file. A `sh` block is not run.
"""

import doctest
import re
import runpy
import shlex
import sys
from pathlib import Path

import pytest
from english import english_in

from housemath import InputError, Result
from housemath._apps.cli.app import COMMANDS, build

ROOT = Path(__file__).parent.parent
FENCE = re.compile(r"^```(\w+)(?: title=\"(.+?)\")?\n(.*?)^```$", re.MULTILINE | re.DOTALL)
PAGES = [ROOT / "README.md", ROOT / "README.es.md", *sorted((ROOT / "docs").glob("*.md"))]


def run_examples(block, cli):
    """Yields each command of a console block, the lines shown under it, and what it did."""
    for example in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
        command, *shown = example.splitlines()
        program, *tokens = shlex.split(command)
        assert program == "housemath", command
        saved = tokens[-1] if tokens[-2:-1] == [">"] else None
        ran = cli(*(tokens[:-2] if saved else tokens))
        assert ran.status != 2 or "".join(shown).startswith("housemath:"), (command, ran.err)
        if saved:
            Path(saved).write_text(ran.out, encoding="utf-8")
        yield command, shown, ran


def check_shown(command, shown, ran):
    output = " ".join((ran.out + ran.err).split())
    for piece in (piece for line in shown for piece in line.split("...")):
        piece = " ".join(piece.split())
        assert piece in output, f"{command}\nshould show: {piece}\n{ran.out}{ran.err}"
        output = output.partition(piece)[2] if piece else output


def check_in_spanish(command, shown, ran):
    if re.search("--json|--csv| > |--lang en", command):  # These do not change.
        check_shown(command, shown, ran)
    else:
        assert english_in(ran.out + ran.err) == [], command


@pytest.fixture
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_in_spanish_leave_no_english(page, cli, empty_folder, monkeypatch):
    monkeypatch.setenv("HOUSEMATH_LANG", "es")
    names, answers = {}, []
    for language, title, block in FENCE.findall(page.read_text(encoding="utf-8")):
        if title:
            Path(title).write_text(block, encoding="utf-8")
        elif language == "console":
            for example in run_examples(block, cli):
                check_in_spanish(*example)
        elif language == "pycon":
            with monkeypatch.context() as patch:
                patch.setattr(sys, "displayhook", answers.append)
                for example in doctest.DocTestParser().get_examples(block):
                    try:
                        exec(compile(example.source, page.name, "single"), names)
                    except InputError as error:
                        assert example.exc_msg, example.source
                        answers.append(error)
    shown = [it for it in [*answers, *names.values()] if isinstance(it, Result | InputError)]
    assert english_in("\n".join(map(str, shown))) == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, cli, empty_folder):
    names = {}
    for language, title, block in FENCE.findall(page.read_text(encoding="utf-8")):
        if title:
            Path(title).write_text(block, encoding="utf-8")
        elif language == "console":
            for example in run_examples(block, cli):
                check_shown(*example)
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(block, names, page.name, None, 0)
            report = []
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
            assert not runner.run(test, out=report.append, clear_globs=False).failed, report[0]
            names = test.globs


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    text = FENCE.sub("", page.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", text)
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("name", sorted(COMMANDS.keys() - {"completion", "serve", "site"}))
def test_the_example_in_each_commands_help_runs(name, cli, empty_folder):
    example = re.search(r"Example: `housemath (.+?)`", build(name)[name].help, re.DOTALL)
    ran = cli(*shlex.split(example[1]))
    assert ran.status == 0 and ran.out, ran.err


def test_each_published_question_has_a_command_that_runs(cli):
    text = (ROOT / "docs/published.md").read_text(encoding="utf-8")
    commands = re.findall(r"\| `(\w+ betkyo/.+)` \|", text)
    assert commands and [cli(*shlex.split(command)).status for command in commands] == [0] * len(
        commands
    )


def test_the_readme_links_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page for page in PAGES[1:] if f"({page.relative_to(ROOT)})" not in readme] == []


def test_the_generated_pages_are_current():
    for path, text in runpy.run_path(str(ROOT / "scripts/reference.py"))["PAGES"].items():
        assert path.read_text(encoding="utf-8") == text(), "run scripts/reference.py"
