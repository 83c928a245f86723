"""Finding English in text that should be Spanish."""

import re
from functools import cache

from babel.messages.pofile import read_po

from housemath._core.language import CATALOGUES

# What stays as it is in any language: users' text in quotes, code, commands, paths and hashes.
UNTRANSLATED = re.compile(
    r"""'[^'\n]*'|"[^"\n]*"|`[^`]*`|\[[\w.]+\]|housemath(?: [a-z-]+){1,3}"""
    r"|\S*\w[/=_@.:(]\w\S*|\S+=|--[\w-]+"
)
WORD = re.compile(r"(?<![\w-])[^\W\d_]{2,}(?![\w-])")
GRAMMAR = re.compile("the|and|of|with|for|is|are|to|that|this|it|not|from|by|or|was|you|your|each")


@cache
def english_words():
    """The words of the English messages that no Spanish one uses."""
    with (CATALOGUES / "es.po").open("rb") as file:
        # A slot's symbols keep the names in its file, which only the page's pictures translate.
        messages = [it for it in list(read_po(file))[1:] if "symbol." not in (it.context or "")]

    def words(texts):
        forms = (form for text in texts for form in ([text] if isinstance(text, str) else text))
        bare = (re.sub(r"\{.*?\}|\[--.*?\]|`.*?`", " ", form) for form in forms)
        return {word.lower() for form in bare for word in WORD.findall(form)}

    return words(it.id for it in messages) - words(it.string for it in messages)


def is_english(word):
    return GRAMMAR.fullmatch(word) or word.lower() in english_words()


def english_in(text):
    """English grammar, labels and phrases. A lone lower-case word may be a setting's name."""
    text, found = UNTRANSLATED.sub(" · ", text), []
    matches = [match for match in WORD.finditer(text) if is_english(match[0])]
    for before, match in zip([None, *matches], matches, strict=False):
        word = match[0]
        in_phrase = before and text[before.end() : match.start()] == " "
        if GRAMMAR.fullmatch(word) or (word.istitle() and len(word) > 2) or in_phrase:
            found.append(text[max(match.start() - 20, 0) : match.end() + 20])
    return found
