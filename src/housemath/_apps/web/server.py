"""Starting the server. It listens on loopback alone."""

import errno
import socket
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from housemath._apps.house.service import House, house
from housemath._core.errors import InputError
from housemath._core.extras import require
from housemath._core.files import os_reason
from housemath._core.messages import msg, translate
from housemath._core.numbers import read_count
from housemath._core.parameters import Count

if TYPE_CHECKING:
    from fastapi import FastAPI

LOOPBACK = "127.0.0.1"
PORT = 8765


def serve(*, port: Count = PORT, db: Path | None = None, pyodide: Path | None = None) -> None:
    """The play-money tables, the verifier and the calculators, as a page for your browser.

    Example: `housemath serve --port 8765`

    Args:
        port: The port, on this computer alone. With 0, any free one.
        db: The ledger's file. By default, house.db in your data folder.
        pyodide: A folder with Pyodide's npm package, for a machine that cannot fetch it.
    """
    uvicorn = require("uvicorn", "web")
    require("fastapi", "web")
    with _listen(read_count(port, msg("the port"), most=65535)) as listener, house(db) as cashier:
        cashier.status()  # A damaged ledger is refused here, not on the page.
        config = uvicorn.Config(
            create_app(cashier, pyodide=pyodide),
            log_level="warning",
            server_header=False,
            proxy_headers=False,
            ws="none",
            timeout_graceful_shutdown=1,
        )
        address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/"
        hint = msg(
            "Open {address} in your browser. It is play money. Ctrl-C stops.", address=address
        )
        print(translate(hint), flush=True)
        # A bet releases the GIL at each SQL statement. By default, it would then wait 5 ms to get
        # it back from a busy thread.
        sys.setswitchinterval(0.0005)
        uvicorn.Server(config).run([listener])


def create_app(cashier: House, *, pyodide: Path | None = None) -> "FastAPI":
    from importlib.metadata import version

    from fastapi import FastAPI

    from housemath._apps.web import calculator_api, guards, house_api, page

    # FastAPI's own documentation pages load their scripts from another host.
    app = FastAPI(
        title="housemath",
        version=version("housemath"),
        description="Amounts are decimal text. Every POST needs the token of GET /api/session.",
        generate_unique_id_function=lambda route: route.name,
        docs_url=None,
        redoc_url=None,
        responses=guards.REFUSALS,
    )
    guards.install(app)
    app.include_router(house_api.routes(cashier))
    app.include_router(calculator_api.routes())
    page.mount(app, pyodide=pyodide)
    return app


def _listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        cause = (
            msg("another program is using it")
            if error.errno == errno.EADDRINUSE
            else os_reason(error)
        )
        raise InputError(
            msg(
                "Cannot listen on port {port}: {cause}. Choose another with [--port].",
                port=port,
                cause=cause,
            )
        ) from error
    # Connections inherit it. Otherwise Nagle's algorithm delays each reply's body by 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
