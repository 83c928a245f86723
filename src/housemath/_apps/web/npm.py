"""Files from their makers' npm packages, fetched once into the user's cache.

Deno is the npm client, so the user's own registry settings apply and Node is not needed.
"""

import hashlib
import os
import subprocess
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from housemath._core.errors import InputError
from housemath._core.extras import require
from housemath._core.files import replacing

_PATIENCE = 300  # Seconds for a download.


@dataclass(frozen=True)
class Package:
    """`files` gives the SHA-256 of each file that we use."""

    name: str
    version: str
    files: Mapping[str, str]
    remedy: str

    def __str__(self) -> str:
        return f"{self.name}@{self.version}"

    def folder(self, given: Path | None = None) -> Path:
        """A folder that holds the pinned files: the one `given`, or the cache."""
        if given is not None:
            return self._checked(given)
        from platformdirs import user_cache_path

        cache = user_cache_path("housemath") / f"{self.name}-{self.version}"
        if self._faulty(cache):
            self._fetch(cache)
        return cache

    def _faulty(self, folder: Path) -> list[str]:
        return [name for name, digest in self.files.items() if _digest(folder / name) != digest]

    def _checked(self, folder: Path) -> Path:
        if faulty := self._faulty(folder):
            raise InputError(
                f"{folder} does not hold the npm package {self}. "
                f"Missing, or not the pinned file: {', '.join(faulty)}. {self.remedy}"
            )
        return folder

    def _fetch(self, cache: Path) -> None:
        deno = require("deno", "web").find_deno_bin()
        try:
            with tempfile.TemporaryDirectory() as scratch:
                (Path(scratch) / "deno.json").write_text('{"nodeModulesDir": "auto"}')
                quiet = {"DENO_DIR": scratch, "DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"}
                subprocess.run(
                    [deno, "install", "--quiet", "--no-lock", f"npm:{self}"],
                    cwd=scratch,
                    env=os.environ | quiet,
                    stdin=subprocess.DEVNULL,
                    capture_output=True,
                    encoding="utf-8",
                    errors="replace",
                    timeout=_PATIENCE,
                    check=True,
                )
                fetched = self._checked(Path(scratch, "node_modules", self.name))
                cache.mkdir(parents=True, exist_ok=True)
                for name in self.files:
                    with replacing(cache / name) as draft:
                        draft.write_bytes((fetched / name).read_bytes())
        except (OSError, subprocess.SubprocessError) as error:
            said = error.stderr if isinstance(error, subprocess.CalledProcessError) else str(error)
            cause = said.strip().partition("\n")[0].removeprefix("error: ").rstrip(".")
            raise InputError(f"Cannot fetch {self} from npm: {cause}. {self.remedy}") from error


def _digest(path: Path) -> str | None:
    try:
        return hashlib.sha256(path.read_bytes()).hexdigest()
    except OSError:
        return None


PYODIDE = Package(
    "pyodide",
    "314.0.8",
    {
        "pyodide-lock.json": "5dc2fc119108bc148c7457dc86e7675b5c87e1cafd420b9c34c1eaef7b36c010",
        "pyodide.asm.mjs": "22514b8be6980e28a02c8b1d6387ce8dfe666fc4edf8d547cff5dce29ff4d972",
        "pyodide.asm.wasm": "e14d49ceca9b4a0e274ea918f3a898de2d3880b6e5573a6cfe1a2267ecc70329",
        "pyodide.mjs": "1bb8cc14f9405aaa7cd4e00c12edd0a8539de9cc026618d6ee5a9663f367dc70",
        "python_stdlib.zip": "2bd3394a145bfbbe5bbc9d9d6ab9136abbb986c6fef6c142b3a2962227aa5c28",
    },
    "Without a network, unpack that package on this machine and name its folder with --pyodide.",
)
