"""Cyclopts' refusals as our own messages, which can be translated."""

from typing import get_args

from cyclopts import exceptions

from housemath._apps.cli.help import placeholders
from housemath._core.errors import InputError, quoted, unknown
from housemath._core.messages import joined, msg, plural
from housemath._core.names import NameText


def refusal(error: exceptions.CycloptsError) -> InputError:
    usage = " ".join(["housemath", *(error.command_chain or ()), "--help"])
    return InputError(msg("{reason} See: {usage}", reason=_reason(error), usage=usage))


def _reason(error: exceptions.CycloptsError) -> str:
    match error:
        case exceptions.UnknownCommandError(unused_tokens=[typed, *_], app=app) if app:
            names = (NameText(name) for name in app if not name.startswith("-"))
            return unknown(msg("command"), typed, names).message
        case exceptions.UnknownOptionError(token=token):
            return msg("Unknown option {option}.", option=quoted(token.keyword or token.value))
        case exceptions.UnusedCliTokensError(unused_tokens=[*unused]):
            return plural(
                "The argument {arguments} is one too many. Put text with spaces in quotes.",
                "The arguments {arguments} are too many. Put text with spaces in quotes.",
                len(unused),
                arguments=joined(map(quoted, unused), ", "),
            )
        case exceptions.MissingArgumentError(argument=argument, keyword=flag) if argument:
            if not flag:
                return msg("{name} is required.", name=placeholders(argument.name))
            count, _ = argument.token_count()
            return plural("{flag} needs a value.", "{flag} needs {count} values.", count, flag=flag)
        case exceptions.RepeatArgumentError(token=token):
            return msg("{flag} is given more than once. Keep one.", flag=token.keyword)
        case exceptions.CoercionError(argument=argument, token=token) if argument and token:
            name = token.keyword or placeholders(argument.name)
            if argument.is_flag():
                return msg(
                    "{flag} takes no value, but has {text}.", flag=name, text=quoted(token.value)
                )
            return unknown(name, token.value, get_args(error.target_type)).message
    return msg("These arguments cannot be read.")
