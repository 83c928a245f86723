"""One module for each command, with a `command` whose docstring is its help."""
