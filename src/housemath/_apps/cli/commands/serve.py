from pathlib import Path

from housemath._apps.web.server import PORT, serve


def command(*, port: str = str(PORT), db: Path | None = None, pyodide: Path | None = None) -> None:
    """The play-money tables, the verifier and the calculators, as a page for your browser.

    Example: `housemath serve --port 8765`

    Args:
        port: The port, on this computer alone. With 0, any free one.
        db: The ledger's file. By default, house.db in your data folder.
        pyodide: A folder with Pyodide's npm package, for a machine that cannot fetch it.
    """
    serve(port=port, db=db, pyodide=pyodide)
