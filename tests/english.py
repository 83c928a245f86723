"""Finding English in text that should be Spanish."""

import re
from functools import cache

from babel.messages.pofile import read_po

from housemath._core.language import CATALOGUES

# What stays as it is in any language: quoted text, code, commands, paths and hashes.
UNTRANSLATED = re.compile(
    r"""'[^'\n]*'|"[^"\n]*"|`[^`]*`|“[^”]*”|\[[\w.]+\]|housemath(?: [a-z-]+){1,3}"""
    r"|\S*\w[/=_@.:(]\w\S*|\S+=|--[\w-]+"
)
WORD = re.compile(r"(?<![\w-])[^\W\d_]{2,}(?![\w-])")
GRAMMAR = re.compile("the|and|of|with|for|is|are|to|that|this|it|not|from|by|or|was|you|your|each")


@cache
def catalogue_texts():
    """Every English text of the catalogue and every Spanish one, without values and code."""
    with (CATALOGUES / "es.po").open("rb") as file:
        # A slot's symbols keep the names in its file, which only the page's pictures translate.
        messages = [it for it in list(read_po(file))[1:] if "symbol." not in (it.context or "")]

    def bare(texts):
        forms = (form for text in texts for form in ([text] if isinstance(text, str) else text))
        return [re.sub(r"\{.*?\}|\[--.*?\]|`.*?`", " ", form) for form in forms]

    return bare(it.id for it in messages), bare(it.string for it in messages)


@cache
def english_words():
    """The words of the English messages that no Spanish one uses."""
    english, spanish = (set(WORD.findall(" ".join(it).lower())) for it in catalogue_texts())
    return english - spanish


@cache
def english_labels():
    """Labels such as "House edge", each of whose words may also be a name that Spanish keeps."""
    english, spanish = catalogue_texts()
    labels = {text for text in english if re.fullmatch("[A-Z][a-z]+( [a-z]+){1,2}", text)}
    all_spanish = "\n".join(spanish)
    return [label for label in labels if label not in all_spanish]


def is_english(word):
    return GRAMMAR.fullmatch(word) or word.lower() in english_words()


def english_in(text):
    """English grammar, labels and phrases. A lone lower-case word may be a setting's name."""
    text = UNTRANSLATED.sub(" · ", text)
    found = [label for label in english_labels() if label in text]
    matches = [match for match in WORD.finditer(text) if is_english(match[0])]
    for before, match in zip([None, *matches], matches, strict=False):
        word = match[0]
        in_phrase = before and text[before.end() : match.start()] == " "
        if GRAMMAR.fullmatch(word) or (word.istitle() and len(word) > 2) or in_phrase:
            found.append(text[max(match.start() - 20, 0) : match.end() + 20])
    return found
