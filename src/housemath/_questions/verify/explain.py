"""Each step from the seeds to the outcome."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from housemath._core.cards import card_name
from housemath._core.messages import msg
from housemath._engine.draws import Stream
from housemath._engine.game import Game
from housemath._engine.scheme import ChainScheme, Seeds

WORDING = {
    "block": msg("HMAC-SHA256(server seed, {{message}}) = {{digest}}"),
    "salt-keyed": msg("HMAC-SHA256(salt {{message}}, game hash as bytes) = {{digest}}"),
    "hash-keyed": msg("HMAC-SHA256(game hash, salt {{message}}) = {{digest}}"),
    "word": msg("The next four bytes, {{words}}, are {{value}}"),
    "unit": msg("The next eight bytes, {{words}}, over 2^64 give u = {{value}}"),
    "below": msg("The next four bytes, {{words}}, modulo {{n}} give {{value}}"),
    "rejected": msg("The next four bytes, {{words}}, would favour low results and are skipped"),
    "weighted": msg("That falls in weight number {{value}} of {{n}}"),
    "card": msg("That place in the shoe holds {{value}}"),
    "show": "{tag}: {value}",
    "formula": msg("The rule: {{formula}}"),
    "outcome": msg("The outcome is {{value}}"),
}


@dataclass(frozen=True)
class Step:
    """`text` is the wording for its `kind`, filled with its `values`."""

    kind: str
    values: dict[str, str]
    text: str


def step(kind: str, **values: object) -> Step:
    texts = {key: str(value) for key, value in values.items()}
    return Step(kind, texts, WORDING[kind].format_map(texts))


class NarratingStream(Stream):
    """A stream that records each draw as a step of the explanation."""

    def __init__(self, game: Game, seeds: Seeds) -> None:
        sign, kind = game.scheme.signer(seeds.server), "block"
        if isinstance(game.scheme, ChainScheme):
            kind = "salt-keyed" if game.scheme.salt_is_key else "hash-keyed"

        def sign_and_note(message: str) -> bytes:
            self.steps.append(step(kind, message=f'"{message}"', digest=sign(message).hex()))
            return sign(message)

        super().__init__(game.scheme, sign_and_note, seeds.client, seeds.nonce)
        self.steps: list[Step] = []
        self._game = game
        self._words_of_draw: list[int] | None = None  # Collected while `unit` or `below` runs.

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
        label = self._game.outcome.label(tag, value, self._game.settings)
        self.steps.append(step("show", tag=tag, value=label))


def explained(game: Game, seeds: Seeds, actions: Sequence[str] | None) -> tuple[Step, ...]:
    stream = NarratingStream(game, seeds)
    outcome = game.outcome.text(game.outcome_of(game.play(stream, actions)))
    formula = [step("formula", formula=game.formula)] if game.formula else []
    return (*stream.steps, *formula, step("outcome", value=outcome))


def _hex(words: Sequence[int]) -> str:
    return struct.pack(f">{len(words)}I", *words).hex()
