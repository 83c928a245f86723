"""One published figure, and the run that it comes from."""

import shlex
from dataclasses import dataclass
from typing import Any

from housemath._apps.reports.fingerprint import game_fingerprint
from housemath._core.figure import Figure
from housemath._games import registry
from housemath._questions.simulate import simulate
from housemath._questions.simulate.views import Simulation


@dataclass(frozen=True, kw_only=True)
class Entry:
    """`margin` is half of the 95% interval. In a check, `holds` is its verdict."""

    section: str
    game: str
    subject: str  # The bet, mistake, hand or plan.
    quantity: str
    figure: Figure
    margin: float | None
    counted: Figure | None
    holds: bool | None
    rounds: int
    server_seed: str
    client_seed: str
    fingerprint: str
    date: str
    command: str | None  # Gives the figure again, where one command can.


@dataclass(frozen=True)
class Run:
    """`scale` multiplies every report's usual number of rounds."""

    server: str
    client: str
    scale: float
    date: str

    def scaled(self, rounds: int) -> int:
        return max(2, round(rounds * self.scale))

    def topic(
        self,
        section: str,
        game: str,
        subject: str,
        rounds: int,
        fingerprint: str,
        *command: object,
    ) -> "Topic":
        line = shlex.join(["housemath", *map(str, command)]) if command else None
        return Topic(self, section, game, subject, rounds, fingerprint, line)

    def seed_options(self) -> list[str]:
        return [f"--server={self.server}", f"--client={self.client}"]

    def simulated(
        self, section: str, game: str, bet: str, rounds: int, **options: dict[str, str]
    ) -> tuple[Simulation, "Topic"]:
        """Play a bet. The `options` are `settings` and `versus`."""
        count, rules = self.scaled(rounds), registry.game(game, options.get("settings"))
        found = simulate(
            rules,
            bet,
            rounds=count,
            server=self.server,
            client=self.client,
            versus=options.get("versus"),
        )
        flags = [
            f"{'--set' if option == 'settings' else '--versus'}={key}={value}"
            for option, changes in options.items()
            for key, value in changes.items()
        ]
        subject = flags[-1].rpartition("=")[2] if flags else bet
        fingerprint = game_fingerprint(rules.set(options.get("versus")), bet)
        command = ["simulate", game, bet, f"--rounds={count}", *flags, *self.seed_options()]
        return found, self.topic(section, game, subject, count, fingerprint, *command)


@dataclass(frozen=True)
class Topic:
    """What the figures of one piece of work share."""

    run: Run
    section: str
    game: str
    subject: str
    rounds: int
    fingerprint: str
    command: str | None

    def entry(
        self,
        quantity: str,
        figure: Figure,
        counted: Figure | None = None,
        holds: bool | None = None,
    ) -> Entry:
        shared: dict[str, Any] = {key: item for key, item in vars(self).items() if key != "run"}
        return Entry(
            **shared,
            quantity=quantity,
            figure=figure,
            margin=None
            if figure.low is None or figure.high is None
            else (figure.high - figure.low) / 2,
            counted=counted,
            holds=holds,
            server_seed=self.run.server,
            client_seed=self.run.client,
            date=self.run.date,
        )

    def agreeing(self, quantity: str, figure: Figure, counted: Figure) -> Entry:
        """A check that passes within twice the 95% interval, as all but 1 in 10,000 runs do."""
        low, high = (2 * (end or 0) - figure.value for end in (figure.low, figure.high))
        return self.entry(quantity, figure, counted, low <= counted.value <= high)
