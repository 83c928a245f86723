"""Refusals with a stable code and named values, which a program can act on."""

from collections.abc import Iterator
from contextlib import contextmanager

from housemath._core.errors import InputError, quoted
from housemath._core.messages import Message, msg
from housemath._core.names import NameText

# No release may change a code or the names of its values. The English may change.
# scripts/page_messages.py puts these templates into the catalogues.
MESSAGES = {
    "bad_game": "{reason}",
    "bad_setting": "{reason}",
    "bad_bet": "{reason}",
    "bad_stake": "{reason}",
    "bad_action": "{reason}",
    "bad_input": "{reason}",
    "no_stake": "The bet has no stake. Give one, like [--stake 1].",
    "stake_range": "The stake {value} is out of range. Stake from {least} to {most} chips.",
    "too_fine": "The amount {value} is too fine. Chips go in steps of 0.01.",
    "stake_differs": "The bets add up to {total}, but the stake is {stake}. Leave out the stake.",
    "inexact_payout": (
        "A stake of {stake} could win an amount that is no whole number of millionths of a chip. "
        "Stake a multiple of {multiple}."
    ),
    "not_enough_chips": (
        "That needs {needed} chips, and the balance is {balance}. Nothing was changed. "
        "Put up less, or refill."
    ),
    "balance_full": "A ledger holds up to {most} chips. Start another with [--db FILE].",
    "bad_text": (
        "The {name} {value} must be 1 to {most} printable characters, with no space at either "
        "end. Choose another."
    ),
    "key_reused": "The key {value} belongs to a different bet. Give each bet its own key.",
    "hand_open": "A hand of {game} is still open. Finish it first: see housemath house status.",
    "no_open_hand": "No hand is open, so there is nothing to answer. Place a bet first.",
    "stale_step": (
        "That action answers step {given}, but the hand is at step {step}. Nothing was changed. "
        "Look at the hand again."
    ),
    "action_not_allowed": "The action {value} is not allowed now. Choose from: {allowed}.",
    "raise_range": "Raise to an amount from {least} to {most}, like raise:{least}.",
    "ledger_locked": (
        "Another program keeps the ledger {path} locked. Nothing was changed. "
        "Close that program and try again."
    ),
    "disk_full": (
        "The disk that holds the ledger {path} is full. Every answered bet is safe. "
        "Free some space and try again."
    ),
    "ledger_unusable": (
        "Cannot use the ledger {path}: {reason}. No answered bet was undone. "
        "Check the path, its permissions and the free space on its disk."
    ),
    "ledger_damaged": (
        "The file {path} is damaged, or is no housemath ledger: {reason}. It was left as it is. "
        "Restore a copy, or start another ledger with [--db FILE]."
    ),
    "ledger_newer": (
        "The ledger {path} has format {found}, and this housemath reads up to {known}. "
        "It was left untouched. Upgrade housemath."
    ),
    "foreign_host": "This server does not answer to the host {value}. Open it at 127.0.0.1.",
    "foreign_origin": "A page from {value} may not use this server. Open the server's own page.",
    "bad_token": "The token is missing or old. Reload the page, or get one from /api/session.",
    "too_large": "The request is over the limit of {most} bytes. Send less.",
    "too_fast": "More than {most} requests a second. Wait a moment and try again.",
    "bad_request": "The request cannot be read: {reason}. See /openapi.json.",
    "busy": "{most} calculations are running, which is the limit. Wait for one to end.",
    "too_long": "This takes over {most} seconds, which is the limit. The command has none.",
    "stopped": "The calculation stopped before its end. Try again.",
}


class Refusal(InputError):
    """Bad input with a `code`, and the `values` that its message is made of."""

    def __init__(self, code: str, /, **values: object) -> None:
        self.code = code
        shown = {name: _shown(name, value) for name, value in values.items()}
        self.values = {name: str(text) for name, text in shown.items()}
        super().__init__(msg(MESSAGES[code], **shown))


def _shown(name: str, value: object) -> str:
    """A value as text. It stays a message if it can be translated."""
    if name == "value":
        return quoted(value)
    if isinstance(value, InputError):
        return value.message
    if isinstance(value, Message):
        return value
    return NameText(value) if name in ("game", "allowed") else str(value)


@contextmanager
def as_refusal(code: str, value: object) -> Iterator[None]:
    """Turn a lower layer's `InputError` about `value` into a `Refusal` with this code."""
    try:
        yield
    except Refusal:
        raise
    except InputError as error:
        raise Refusal(code, value=value, reason=error) from error
