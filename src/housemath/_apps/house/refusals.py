"""Refusals with a stable code, so that a page can translate them."""

from collections.abc import Iterator
from contextlib import contextmanager

from housemath._core.errors import InputError, quoted
from housemath._core.messages import msg

# No release may change a code or the names of its values. The English may change.
MESSAGES = {
    "bad_game": "{reason}",
    "bad_setting": "{reason}",
    "bad_bet": "{reason}",
    "bad_stake": "{reason}",
    "bad_action": "{reason}",
    "bad_input": "{reason}",
    "no_stake": msg("The bet has no stake. Give one, like [--stake] 1."),
    "stake_range": msg(
        "The stake {{value}} is out of range. Stake from {{least}} to {{most}} chips."
    ),
    "too_fine": msg("The amount {{value}} is too fine. Chips go in steps of 0.01."),
    "stake_differs": msg(
        "The bets add up to {{total}}, but the stake is {{stake}}. Leave out the stake."
    ),
    "inexact_payout": (
        msg(
            "A stake of {{stake}} could win an amount that is no whole number of millionths "
            "of a chip. Stake a multiple of {{multiple}}."
        )
    ),
    "not_enough_chips": (
        msg(
            "That needs {{needed}} chips, and the balance is {{balance}}. Nothing was "
            "changed. Put up less, or refill."
        )
    ),
    "balance_full": msg("A ledger holds up to {{most}} chips. Start another with [--db] FILE."),
    "bad_text": (
        msg(
            "The {{name}} {{value}} must be 1 to {{most}} printable characters, with no "
            "space at either end. Choose another."
        )
    ),
    "key_reused": msg("The key {{value}} belongs to a different bet. Give each bet its own key."),
    "hand_open": msg(
        "A hand of {{game}} is still open. Finish it first: see housemath house status."
    ),
    "no_open_hand": msg("No hand is open, so there is nothing to answer. Place a bet first."),
    "stale_step": (
        msg(
            "That action answers step {{given}}, but the hand is at step {{step}}. Nothing "
            "was changed. Look at the hand again."
        )
    ),
    "action_not_allowed": msg("The action {{value}} is not allowed now. Choose from: {{allowed}}."),
    "raise_range": msg("Raise to an amount from {{least}} to {{most}}, like raise:{{least}}."),
    "ledger_locked": (
        msg(
            "Another program keeps the ledger {{path}} locked. Nothing was changed. Close "
            "that program and try again."
        )
    ),
    "disk_full": (
        msg(
            "The disk that holds the ledger {{path}} is full. Every answered bet is safe. "
            "Free some space and try again."
        )
    ),
    "ledger_unusable": (
        msg(
            "Cannot use the ledger {{path}}: {{reason}}. No answered bet was undone. Check "
            "the path, its permissions and the free space on its disk."
        )
    ),
    "ledger_damaged": (
        msg(
            "The file {{path}} is damaged, or is no housemath ledger: {{reason}}. It was "
            "left as it is. Restore a copy, or start another ledger with [--db] FILE."
        )
    ),
    "ledger_newer": (
        msg(
            "The ledger {{path}} has format {{found}}, and this housemath reads up to "
            "{{known}}. It was left untouched. Upgrade housemath."
        )
    ),
    "foreign_host": msg("This server does not answer to the host {{value}}. Open it at 127.0.0.1."),
    "foreign_origin": msg(
        "A page from {{value}} may not use this server. Open the server's own page."
    ),
    "bad_token": msg("The token is missing or old. Reload the page, or get one from /api/session."),
    "too_large": msg("The request is over the limit of {{most}} bytes. Send less."),
    "too_fast": msg("More than {{most}} requests a second. Wait a moment and try again."),
    "bad_request": msg("The request cannot be read: {{reason}}. See /openapi.json."),
    "busy": msg("{{most}} calculations are running, which is the limit. Wait for one to end."),
    "too_long": msg("This takes over {{most}} seconds, which is the limit. The command has none."),
    "stopped": msg("The calculation stopped before its end. Try again."),
}


class Refusal(InputError):
    """Bad input with a `code`, and the `values` that its message is made of."""

    def __init__(self, code: str, /, **values: object) -> None:
        self.code = code
        self.values = {
            name: quoted(value) if name == "value" else str(value) for name, value in values.items()
        }
        super().__init__(MESSAGES[code].format(**self.values))


@contextmanager
def as_refusal(code: str, value: object) -> Iterator[None]:
    """Turn a lower layer's `InputError` about `value` into a `Refusal` with this code."""
    try:
        yield
    except Refusal:
        raise
    except InputError as error:
        raise Refusal(code, value=value, reason=error) from error
