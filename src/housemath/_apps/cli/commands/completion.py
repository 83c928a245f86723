from typing import Literal

from housemath._apps.cli.app import build


def command(shell: Literal["bash", "zsh", "fish"], /) -> None:
    """Print a script that lets your shell complete commands and options.

    Example: `source <(housemath completion bash)`

    Args:
        shell: The shell that you use.
    """
    print(build().generate_completion(shell=shell))
