"""The seeds of a round, and the HMAC blocks that a site makes of them."""

import hashlib
import hmac
import re
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from housemath._core.errors import InputError, quoted
from housemath._core.limits import Limit
from housemath._core.messages import msg
from housemath._core.numbers import Number, read_count

SEED_LENGTH = Limit(msg("characters in a seed"), 100_000)
NONCE = Limit(msg("rounds under one pair of seeds (the highest nonce)"), 2**63 - 1)


class Seeds(NamedTuple):
    server: str
    client: str
    nonce: int


@dataclass(frozen=True, kw_only=True)
class Scheme:
    """Block k of a round is HMAC-SHA256(server seed, client seed, nonce, k)."""

    name: str
    separator: str = ":"
    numbered: bool = True  # Otherwise the message has no k, and a round has one block.
    words: int = 8  # How many 32-bit words of each block are used.
    hex_key: bool = False  # The key is the seed's hex-decoded bytes, not its text.

    def key(self, server: str) -> bytes:
        if not self.hex_key:
            return server.encode()
        if not is_hex(server):
            raise InputError(
                msg(
                    "The server seed {server} is not pairs of hex digits, which {name} "
                    "decodes into its key. Copy it again, without spaces.",
                    server=quoted(server),
                    name=self.name,
                )
            )
        return bytes.fromhex(server)

    def commitment(self, server: str) -> str:
        return hashlib.sha256(self.key(server)).hexdigest()

    def message(self, client: str, nonce: int, block: int) -> str:
        lead = f"{client}{self.separator}{nonce}"
        return f"{lead}{self.separator}{block}" if self.numbered else lead

    def signer(self, server: str) -> Callable[[str], bytes]:
        """The HMAC of a message, with the key prepared once."""
        keyed = hmac.new(self.key(server), digestmod="sha256")

        def sign(message: str) -> bytes:
            copy = keyed.copy()
            copy.update(message.encode())
            return copy.digest()

        return sign


@dataclass(frozen=True, kw_only=True)
class ChainScheme(Scheme):
    """A crash game's round is one HMAC of its game hash and a salt, with no client seed or nonce.

    The game hash takes the server seed's place. Its SHA-256 is the previous game's hash, and so on
    back to the chain's `end`. With `hex_key`, each link hashes decoded bytes rather than text.
    """

    salt: str
    end: str | None = None  # Published before the chain's first game.
    length: int | None = None  # The most links to the end, where that is published.
    numbered_from: int | None = None  # A game's number is this plus its links to the end.
    covered_from: int = 0  # Games with lower numbers were drawn in another way.
    salt_is_key: bool = True  # True: HMAC(salt, hash as bytes). False: HMAC(hash as text, salt).
    numbered: bool = False

    def message(self, client: str, nonce: int, block: int) -> str:
        return self.salt

    def signer(self, server: str) -> Callable[[str], bytes]:
        if self.salt_is_key:
            return lambda salt: hmac.digest(salt.encode(), bytes.fromhex(server), "sha256")
        return lambda salt: hmac.digest(server.encode(), salt.encode(), "sha256")


HOUSE = Scheme(name="the house")


def is_hex(text: str) -> bool:
    return re.fullmatch("(?:[0-9a-fA-F]{2})+", text) is not None


def new_server_seed() -> str:
    return secrets.token_hex(32)


def read_seed(seed: str, name: str) -> str:
    """A seed exactly as given: never trimmed or re-cased."""
    if not isinstance(seed, str):
        raise InputError(
            msg(
                "The {name} seed {seed} must be text. Put it in quotes.",
                name=name,
                seed=quoted(seed),
            )
        )
    SEED_LENGTH.check(len(seed))
    try:
        seed.encode()
    except UnicodeError as error:
        raise InputError(
            msg("The {name} seed is not valid UTF-8 text. Copy it again.", name=name)
        ) from error
    return seed


def read_nonce(nonce: Number) -> int:
    return read_count(nonce, msg("the nonce"), most=NONCE.most)


def read_seeds(server: str, client: str, nonce: Number) -> Seeds:
    return Seeds(
        read_seed(server, msg("server")), read_seed(client, msg("client")), read_nonce(nonce)
    )


def read_hash(text: str, name: str = msg("commitment")) -> str:
    """A SHA-256 in lower-case hex. It may come with `0x`, spaces or capitals.

    >>> read_hash(" 0x" + "AB" * 32)[:4]
    'abab'
    """
    digits = "".join(str(text).split()).lower().removeprefix("0x")
    if len(digits) != 64 or not is_hex(digits):
        fault = (
            msg("it has {count} characters", count=len(digits))
            if len(digits) != 64
            else msg("some are not hex")
        )
        raise InputError(
            msg(
                "The {name} {text} must be 64 hex digits, but {fault}. Copy it again.",
                name=name,
                text=quoted(text),
                fault=fault,
            )
        )
    return digits
