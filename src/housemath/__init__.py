"""The true odds of games of chance: exact prices, verified rounds and fast simulation."""

from importlib import import_module

__version__ = "1.0.0"

# Each public name is imported on first use, so that verifying a round does not load the
# calculators. Type checkers and editors read the same names from __init__.pyi.
_NAMES_BY_MODULE = {
    "_apps.betkyo_verifier": "VerifierOutput betkyo_verify",
    "_apps.house": "Export History House Quote Rotation Round Status house",
    "_apps.reports": "Report report",
    "_apps.web": "Site serve site",
    "_calculators.dice": "Dice dice",
    "_calculators.odds": "Margin Odds OddsTable margin odds",
    "_calculators.poker": "Equity Outs equity outs",
    "_calculators.pulls": "Pulls pulls",
    "_core.errors": "InputError Mismatch",
    "_core.figure": "Figure",
    "_core.result": "Result",
    "_engine.game": "Game",
    "_games.blackjack.advice": "HandPrices Strategy strategy",
    "_games.registry": "game",
    "_games.slots.analysis.views": "SlotPrice",
    "_games.slots.tuning": "Tuning tune",
    "_questions.audit": "Audit audit",
    "_questions.chain": "Chain chain",
    "_questions.price": "GameComparison Outcomes Price Prices outcomes price",
    "_questions.sessions": "PlanComparison Session Streak session streak",
    "_questions.simulate": "Simulation simulate",
    "_questions.verify": "Games Replay Verification games replay verify",
}
_MODULES = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names.split()}
__all__ = sorted(_MODULES)


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'housemath' has no attribute {name!r}")
    return getattr(import_module(f"housemath.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
