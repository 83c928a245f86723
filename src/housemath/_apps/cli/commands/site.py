from pathlib import Path

from housemath._apps.cli.output import WORDS, Output
from housemath._apps.web import site


def command(folder: Path, /, *, pyodide: Path | None = None, out: Output = WORDS) -> int:
    """The verifier and the calculators that run in a browser, as static files for any web host.

    Example: `housemath site public`

    Args:
        folder: Where to write them: a new or empty folder, or an earlier site.
        pyodide: A folder with Pyodide's npm package, for a machine that cannot fetch it.
    """
    return out.show(site(folder, pyodide=pyodide))
