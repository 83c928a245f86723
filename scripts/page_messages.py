"""The messages that are kept as data, where Babel does not find them: see catalogues.py."""

from housemath._apps.house.refusals import MESSAGES
from housemath._apps.web.page_text import page_lines
from housemath._core.language import ENGLISH


def page_messages():
    """Yields (file, message, context) for each line of the page, and each refusal with a code."""
    for key, line in page_lines(ENGLISH).items():
        yield "_apps/web/static/lang/en.json", line, key
    for template in MESSAGES.values():
        if template != "{reason}":
            yield "_apps/house/refusals.py", template, None
