"""Stake's bet archive. Only the fields named here are read, so no address or id of the player."""

import marshal
import math
from array import array
from collections.abc import Iterable, Iterator
from typing import IO, Any

from housemath._core.errors import quoted
from housemath._io.jsonfile import Item, Numeral
from housemath._questions.audit.entries import BATCH, BETS, KEYS, Cells, Entry, Source
from housemath._questions.audit.findings import Places
from housemath._questions.audit.numerals import with_point

IN_MEMORY = 32_000_000  # Bytes of bets. More wait in a temporary file.


def is_envelope(item: Any) -> bool:
    data = item.get("data") if isinstance(item, dict) else None
    return isinstance(data, dict) and ("type" in data or "gameName" in data)


class Archives:
    """Daily files, which overlap, as one history in the order of play."""

    def __init__(self, store: IO[bytes]) -> None:
        self.files = self.sports = self.repeats = 0  # The repeats are those of sports bets.
        self.unequal = Places()  # Bets whose payout is not their amount times their multiplier.
        self._store, self._ends, self._times = store, array("q", [0]), array("d")
        self._sports: set[str] = set()
        self._unequal: set[str] = set()

    def __len__(self) -> int:
        return len(self._times)

    def add(self, name: str, items: Iterable[Item]) -> None:
        self.files += 1
        time = 0.0
        for line, item in items:
            if not is_envelope(item):
                damage = "This item of the archive has no bet under data. Download it again."
                self._keep(time, Entry(name, line, damage))
                continue
            bet = item["data"]
            key = _text(bet, "id") or _text(item, "id")
            if bet.get("type") != "sportsbook":
                time = float(bet["createdAt"]) if type(bet.get("createdAt")) is Numeral else time
                self._keep(time, _entry(name, line, key, bet))
                if not _adds_up(bet) and not (key and key in self._unequal):
                    self._unequal.add(key)
                    self.unequal.add(name, line)
            elif key and key in self._sports:
                self.repeats += 1
            else:
                self.sports += 1
                self._sports.add(key)

    def source(self) -> Source:
        return Source(self._batches, set(KEYS) - {"server_seed"}, merged=self.files > 1)

    def _keep(self, time: float, entry: Entry) -> None:
        self._times.append(time)
        self._ends.append(self._ends[-1] + self._store.write(marshal.dumps(tuple(entry))))
        BETS.check(len(self._times))

    def _batches(self) -> Iterator[Cells]:
        import numpy as np

        order = np.argsort(self._times, kind="stable")
        for start in range(0, len(order), BATCH):
            yield Entry._make(zip(*map(self._kept, order[start : start + BATCH].data), strict=True))

    def _kept(self, index: int) -> Any:
        self._store.seek(start := self._ends[index])
        return marshal.loads(self._store.read(self._ends[index + 1] - start))


def _text(record: dict[str, Any], key: str) -> str:
    value = record.get(key)
    return str(value) if isinstance(value, str) else ""


def _number(record: dict[str, Any], key: str) -> str:
    """Without a double's noise, and in one spelling, so that two copies of a bet are equal."""
    value = record.get(key)
    return with_point(f"{float(value):.15g}" if type(value) is Numeral else _text(record, key))


def _adds_up(bet: dict[str, Any]) -> bool:
    try:
        owed, paid = float(bet["amount"]) * float(bet["payoutMultiplier"]), float(bet["payout"])
    except (KeyError, TypeError, ValueError):
        return True
    # The site's rounding of either is not published.
    return math.isclose(owed, paid, rel_tol=0.005, abs_tol=1.5e-8)


def _entry(name: str, line: int, key: str, bet: dict[str, Any]) -> Entry:
    game = _text(bet, "gameName") or _text(bet, "type")
    settings, outcome = _state(game, bet)
    return Entry(
        name,
        line,
        game=f"stake/{game}",
        commitment=_text(bet, "serverSeedHash"),
        client_seed=_text(bet, "clientSeed"),
        nonce=_text(bet, "nonce"),
        stake=_number(bet, "amount"),
        payout=_number(bet, "payout"),
        currency=_text(bet, "currency"),
        settings=settings,
        outcome=outcome,
        id=key,
        multiplier=_number(bet, "payoutMultiplier"),
        unread="" if outcome else _unread(game, bet),
    )


def _state(game: str, bet: dict[str, Any]) -> tuple[str, str]:
    """The settings and the outcome, for the states whose layout is known."""
    match game, bet:
        case "plinko", {"statePlinko": {"path": [*path], "risk": str(risk), "rows": str(rows)}}:
            if path.count("L") + path.count("R") == len(path):
                return f"rows={rows} risk={risk}", " ".join(path)
        case "mines", {"stateMines": {"_mines": [*squares], "minesCount": str(count)}}:
            if all(isinstance(square, str) for square in squares):
                return f"mines={count}", " ".join(squares)
    return "", ""


def _unread(game: str, bet: dict[str, Any]) -> str:
    if game == "crash":
        return "An archive has no game hash for a crash bet. Check it with housemath chain."
    states = [key for key, value in bet.items() if key.startswith("state") and value]
    state = f"the state {quoted(states[0])}" if states else "a bet with no state"
    return f"We cannot read {state} of the game {quoted(game)}. Check it with housemath verify."
