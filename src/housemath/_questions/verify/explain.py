"""Each step from the seeds to the outcome."""

import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from housemath._core.cards import card_name
from housemath._core.messages import NumberText, data_text, joined, msg
from housemath._engine.draws import Stream
from housemath._engine.game import Game
from housemath._engine.scheme import ChainScheme, Scheme, Seeds

TAGS = "step"  # The catalogues' context for the tags that rules show.
WORDING: dict[str, Callable[..., str]] = {
    "block": lambda **values: msg("HMAC-SHA256(server seed, {message}) = {digest}", **values),
    "keyed": lambda **values: msg("{hash}(key {key}, message {message}) = {digest}", **values),
    "unkeyed": lambda **values: msg("{hash}({message}) = {digest}", **values),
    "salt-keyed": lambda **values: msg(
        "HMAC-SHA256(salt {message}, game hash as bytes) = {digest}", **values
    ),
    "hash-keyed": lambda **values: msg(
        "HMAC-SHA256(game hash, salt {message}) = {digest}", **values
    ),
    "word": lambda **values: msg("The next four bytes, {words}, are {value}", **values),
    "unit": lambda **values: msg(
        "The next eight bytes, {words}, over 2^64 give u = {value}", **values
    ),
    "below": lambda **values: msg(
        "The next four bytes, {words}, modulo {n} give {value}", **values
    ),
    "rejected": lambda **values: msg(
        "The next four bytes, {words}, would favour low results and are skipped", **values
    ),
    "digits": lambda **values: msg("The next hex digits, {digits}, are {value}", **values),
    "weighted": lambda **values: msg("That falls in weight number {value} of {n}", **values),
    "card": lambda **values: msg("That place in the shoe holds {value}", **values),
    "show": lambda **values: msg("{tag}: {value}", **values),
    "formula": lambda **values: msg("The rule: {formula}", **values),
    "outcome": lambda **values: msg("The outcome is {value}", **values),
}


@dataclass(frozen=True)
class Step:
    """`text` is the wording for its `kind`, filled with its `values`."""

    kind: str
    values: dict[str, str]
    text: str


def step(kind: str, **values: object) -> Step:
    texts = {key: _text(value) for key, value in values.items()}
    return Step(kind, texts, WORDING[kind](**texts))


def _text(value: object) -> str:
    if isinstance(value, float):
        return NumberText(value)
    return value if isinstance(value, str) else str(value)


def numbered(steps: Sequence[Step]) -> str:
    return joined((joined([f"{n:>2}.", each.text]) for n, each in enumerate(steps, 1)), "\n")


def _digest_step(scheme: Scheme, key: str, message: str, digest: bytes) -> Step:
    values = {"message": f'"{message}"', "digest": digest.hex()}
    if isinstance(scheme, ChainScheme):
        return step("salt-keyed" if scheme.salt_is_key else "hash-keyed", **values)
    if scheme.hash == "hmac-sha256" and scheme.key_is_seed:
        return step("block", **values)
    if scheme.keyed:
        return step("keyed", hash=scheme.hash.upper(), key=f'"{key}"', **values)
    return step("unkeyed", hash=scheme.hash.upper(), **values)


class NarratingStream(Stream):
    """A stream that records each draw as a step of the explanation."""

    def __init__(self, game: Game, seeds: Seeds) -> None:
        scheme, sign = game.scheme, game.scheme.signer(seeds.server)

        def sign_and_note(client: str, nonce: int, block: int) -> bytes:
            digest = sign(client, nonce, block)
            key, message = scheme.filled(seeds.server, client, nonce, block)
            self.steps.append(_digest_step(scheme, key, message, digest))
            return digest

        super().__init__(game.scheme, sign_and_note, seeds.client, seeds.nonce)
        self.steps: list[Step] = []
        self._game = game
        self._words_of_draw: list[int] | None = None  # Collected during a draw of several words.

    def word(self) -> int:
        word = super().word()
        if self._words_of_draw is None:
            self.steps.append(step("word", words=_hex([word]), value=word))
        else:
            self._words_of_draw.append(word)
        return word

    def unit(self) -> float:
        words: list[int] = []
        self._words_of_draw = words
        value, self._words_of_draw = super().unit(), None
        self.steps.append(step("unit", words=_hex(words), value=value))
        return value

    def below(self, n: int) -> int:
        words: list[int] = []
        self._words_of_draw = words
        value, self._words_of_draw = super().below(n), None
        self.steps += [step("rejected", words=_hex([word])) for word in words[:-1]]
        self.steps.append(step("below", words=_hex(words[-1:]), n=n, value=value))
        return value

    def digits(self, n: int) -> int:
        self._words_of_draw = []
        value, self._words_of_draw = super().digits(n), None
        self.steps.append(step("digits", digits=f"{value:0{n}x}", value=value))
        return value

    def weighted(self, totals: Sequence[int]) -> int:
        index = super().weighted(totals)
        self.steps.append(step("weighted", value=index + 1, n=len(totals)))
        return index

    def card(self, decks: int) -> int:
        card = super().card(decks)
        self.steps.append(step("card", value=card_name(card)))
        return card

    def show(self, tag: str, value: Any) -> None:
        super().show(tag, value)
        if not (label := self._game.outcome.label(tag, value, self._game.settings)):
            return
        name = NumberText(tag) if tag[:1].isdigit() else data_text(TAGS, tag)  # Or a formula.
        shown = NumberText(label) if isinstance(value, float) else label
        self.steps.append(step("show", tag=name, value=shown))


def explained(game: Game, seeds: Seeds, actions: Sequence[str] | None) -> tuple[Step, ...]:
    stream = NarratingStream(game, seeds)
    outcome = game.outcome.text(game.outcome_of(game.play(stream, actions)))
    formula = [step("formula", formula=game.formula)] if game.formula else []
    return (*stream.steps, *formula, step("outcome", value=outcome))


def _hex(words: Sequence[int]) -> str:
    return struct.pack(f">{len(words)}I", *words).hex()
