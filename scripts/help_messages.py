"""The command's help, for the catalogues: what `_apps/cli/help.py` looks up."""

import housemath
from housemath._apps.cli.app import AS_TYPED, COMMANDS, build
from housemath._apps.cli.help import PLACEHOLDER, PLACEHOLDER_CONTEXT, paragraphs
from housemath._apps.cli.house import SUBCOMMANDS
from housemath._apps.house.service import House
from housemath._core.language import using_language
from housemath._core.names import CONTEXT
from housemath._core.parameters import declaration

FILE = "_apps/cli/help.py"
# The words that Cyclopts adds.
TITLES = ["Commands", "Arguments", "Parameters"]
PLACEHOLDERS = ["COMMAND", "OPTIONS", "ARGS", "STR", "PATH"]


def help_messages():
    """Yields (file, message, context) for each paragraph, title, placeholder and command name."""
    functions = [getattr(housemath, it.replace("-", "_")) for it in COMMANDS if it != "completion"]
    functions += [getattr(House, name) for name in SUBCOMMANDS]
    texts, labels = list(TITLES), list(PLACEHOLDERS)
    for declared in map(declaration, functions):
        texts += [declared.description, *(param.help for param in declared.params)]
    with using_language(None):
        for argument in arguments(build()):
            texts += [group.name for group in argument.parameter.group]
            labels += [argument.name, argument.parameter.metavar or ""]
    for text in texts:
        yield from ((FILE, paragraph, None) for paragraph in paragraphs(text))
    for label in labels:
        yield from ((FILE, word, PLACEHOLDER_CONTEXT) for word in PLACEHOLDER.findall(label))
    for name in [*COMMANDS, *SUBCOMMANDS]:
        yield FILE, name, CONTEXT


def arguments(app):
    if app.default_command:
        yield from app.assemble_argument_collection(default_parameter=AS_TYPED)
    for name in app:
        if not name.startswith("-"):
            yield from arguments(app[name])
