"""How each front end spells a parameter that a message names.

A template names one as the command does, in square brackets: `[--rounds]`, with an example
`[--set risk=high]`, or a switch `[--sample=True]`.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeAlias

# From a flag without its hyphens, and an example that may be empty, to a piece of a template.
Speller: TypeAlias = Callable[[str, str], str]

PARAMETER = re.compile(r"\[--([\w-]+)(?:[ =]([^\]]+))?\]")
SWITCHED_ON = "True"
_PYTHON_NAMES = {"set": "settings", "as": "as_"}
_PYTHON_METHODS = {"json": ".to_dict()", "csv": ".to_csv()", "plot": ".plot()"}


def as_option(flag: str, example: str) -> str:
    return f"--{flag}" if example in ("", SWITCHED_ON) else f"--{flag} {example}"


def as_keyword(flag: str, example: str) -> str:
    """
    >>> [as_keyword(*it).format() for it in [("table-max", ""), ("rounds", "200"), ("set", "a=b")]]
    ['table_max=', 'rounds=200', 'settings={"a": "b"}']
    """
    if flag in _PYTHON_METHODS:
        return _PYTHON_METHODS[flag]
    key, equals, value = example.partition("=")
    if equals and key.strip("{}").isidentifier():
        example = '{{"' + key + '": "' + value + '"}}'
    elif not re.fullmatch(rf"|{SWITCHED_ON}|[\d.]+|[A-Z]+", example):  # Capitals are a placeholder.
        example = f'"{example}"'
    return f"{_PYTHON_NAMES.get(flag, flag.replace('-', '_'))}={example}"


SPELLER: ContextVar[Speller] = ContextVar("speller", default=as_keyword)


@contextmanager
def spelling(speller: Speller) -> Iterator[None]:
    token = SPELLER.set(speller)
    try:
        yield
    finally:
        SPELLER.reset(token)
