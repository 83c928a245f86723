"""Converting odds: one text as a whole process, and a long table."""

from pathlib import Path
from tempfile import TemporaryDirectory

from bench.harness import budget, memory, process

ROWS = 1_000_000


def write_survey(path):
    """Rows of about 200 bytes. Few answers repeat, and one in five cannot be read."""
    forms = ["1 in {}", "alrededor del 20,{:07}1 %", "{} to 7 against", "+{}", "no sé {}"]
    with path.open("w", encoding="utf-8") as file:
        file.write("id;answer;comment\n")
        for row in range(ROWS):
            file.write(f"{row};{forms[row % 5].format(row + 100)};{'words ' * 28}\n")


def measure():
    yield budget("Odds, whole process", process("odds", "3 to 1 against"), within=100_000)
    yield budget("Margin by Shin, whole process", process("margin", 2.6, 2.4, 4.3, "--method=shin"))
    with TemporaryDirectory() as folder:
        write_survey(path := Path(folder, "survey.csv"))
        tokens = ["odds", "--file", path, "--column", "answer", "--out", Path(folder, "out.csv")]
        yield memory("Odds of a million rows, to a file and as JSON", [*tokens, "--json"], 300)
