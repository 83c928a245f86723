"""The help in the chosen language.

Its text comes from docstrings and from Cyclopts, so it is looked up here as it is shown.
scripts/help_messages.py puts the same text into the catalogues.
"""

import re
from typing import TYPE_CHECKING

from housemath._core.language import ENGLISH, catalogue, chosen_language
from housemath._core.messages import Message, msg, msg_in, translate
from housemath._core.names import NameText

if TYPE_CHECKING:
    from cyclopts.help import HelpEntry, HelpPanel
    from rich.console import Console, ConsoleOptions, RenderableType

# A word in capitals that stands for a value, such as GAME or PATH.
PLACEHOLDER = re.compile(r"[A-Z][A-Z_-]+")
PLACEHOLDER_CONTEXT = "placeholder"


def paragraphs(text: str) -> list[str]:
    """Each on one line, so that rewrapping a docstring keeps its translation."""
    return [" ".join(paragraph.split()) for paragraph in text.split("\n\n") if paragraph]


def help_text(text: str) -> str:
    """A message, or text from a docstring, in the chosen language."""
    language = chosen_language() or ENGLISH
    if language == ENGLISH:
        return str(text)
    if isinstance(text, Message):
        return translate(text)
    return "\n\n".join(map(catalogue(language).gettext, paragraphs(text)))


def placeholders(text: str) -> str:
    """Text such as "KEY=VALUE", with each placeholder in the chosen language."""
    return PLACEHOLDER.sub(lambda word: translate(msg_in(PLACEHOLDER_CONTEXT, word[0])), text)


def language_help() -> str:
    return translate(msg("The language, such as en or es. By default, HOUSEMATH_LANG or English."))


class HelpFormatter:
    """Cyclopts' usual layout, with its own words translated. Rich is imported only for help."""

    def render_usage(self, console: "Console", _: "ConsoleOptions", usage: object) -> None:
        line = translate(msg("Usage: {usage}", usage=placeholders(str(usage))))
        console.print(line, style="bold", markup=False, highlight=False)

    def __call__(self, console: "Console", options: "ConsoleOptions", panel: "HelpPanel") -> None:
        from cyclopts.help import ColumnSpec, DefaultFormatter, HelpEntry
        from cyclopts.help.specs import get_default_parameter_columns

        if not panel.entries:
            return
        if panel.format == "command":
            entries, columns = list(map(_command_entry, panel.entries)), None
            entries.append(HelpEntry(positive_names=("--lang",), description=language_help()))
        else:
            entries = list(map(_parameter_entry, panel.entries))
            *names, _ = get_default_parameter_columns(console, options, entries)
            columns = (*names, ColumnSpec(renderer=_description, overflow="fold"))
        translated = panel.copy(title=help_text(str(panel.title)), entries=entries)
        DefaultFormatter(column_specs=columns)(console, options, translated)


def _command_entry(entry: "HelpEntry") -> "HelpEntry":
    name = entry.names[0]
    if name == "--help":
        return entry.copy(description=translate(msg("Display this message and exit.")))
    if name == "--version":
        return entry.copy(description=translate(msg("Display application version.")))
    return entry.copy(positive_names=tuple(dict.fromkeys([name, translate(NameText(name))])))


def _parameter_entry(entry: "HelpEntry") -> "HelpEntry":
    return entry.copy(
        metavar=entry.metavar and placeholders(entry.metavar),
        positional_label=entry.positional_label and placeholders(entry.positional_label),
    )


def _description(entry: "HelpEntry") -> "RenderableType":
    from cyclopts.help import InlineText
    from rich.text import Text

    notes = {
        "choices": entry.choices and msg("[choices: {names}]", names=", ".join(entry.choices)),
        "default": entry.default is not None and msg("[default: {value}]", value=entry.default),
        "required": entry.required and msg("[required]"),
    }
    description = entry.description or InlineText(Text())
    for style, note in notes.items():
        if note:
            description.append(Text(translate(note), f"cyclopts.{style}"))
    return description
