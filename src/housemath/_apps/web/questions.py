"""What each calculator may be asked: its function's arguments, by name.

JSON cannot spell a `Path`, and no argument that names a file to write is listed.
"""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

Count = Annotated[str | int, Field(description='A whole number, or text such as "200k".')]
Settings = Annotated[dict[str, str | int | bool], Field(description="The game's rules, as --set.")]


class Body(BaseModel):
    """Strict, so that 1 is not taken for true, nor a float for an amount."""

    model_config = ConfigDict(extra="forbid", strict=True)


class Question(Body):
    chart: bool = Field(False, description="Add the Vega-Lite chart.")
    longest: int | None = Field(
        None, ge=0, description="A distribution or a list of `rows` that is longer becomes null."
    )


class Answer(BaseModel):
    result: dict[str, Any] = Field(description="What the command prints with --json.")
    chart: dict[str, Any] | None = Field(description="Null unless asked for, and there is one.")


class AuditQuestion(Question):
    """Check every bet of a history against its seeds. Nothing is stored."""

    files: dict[str, str] = Field({}, description="Each file by its name, in base 64.")
    seeds: str = Field("", description="A file of revealed server seeds, in base 64.")
    game: str | None = None
    decimal_mark: str | None = Field(None, examples=["point"])
    sample: bool = False


class ChanceQuestion(Question):
    """The measured chance of a profit, for the bet slip of a table that does not count it."""

    game: str
    settings: Settings = {}


class DiceQuestion(Question):
    """The chances of a dice expression."""

    expression: str = Field(examples=["4d6kh3"])
    event: str | None = Field(None, examples=[">=15"])
    times: Count | None = None
    versus: str | None = None
    dialect: str | None = None


class EquityQuestion(Question):
    """Each hold'em hand's or range's share of the pot."""

    hands: list[str] = Field(examples=[["AhAs", "KdKc"]])
    board: str | None = None
    dead: str | None = None
    simulate: Count | None = None
    seed: Count | None = None


class MarginQuestion(Question):
    """The chances in a market's prices, without the bookmaker's margin."""

    prices: list[str] = Field(examples=[["2.10", "3.40", "3.50"]])
    method: str | None = None


class OddsQuestion(Question):
    """Odds or a chance, in every format."""

    text: str = Field(examples=["1:4"])
    as_: str | None = Field(None, alias="as")


class OutsQuestion(Question):
    """The cards that would help a hold'em hand."""

    hand: str = Field(examples=["AhKh"])
    board: str = Field(examples=["2h7h9c"])
    against: str | None = None
    dead: str | None = None
    pot: str | None = None
    call: str | None = None


class PriceQuestion(Question):
    """What a bet costs. With no bet, all of a game's; with no game, each game's usual one."""

    game: str | None = Field(None, examples=["roulette"])
    bet: str | None = Field(None, examples=["red"])
    stake: str | None = None
    rounds: Count | None = None
    within: Count | None = None
    settings: Settings = {}


class PullsQuestion(Question):
    """The chances of a batch of pulls."""

    banner: str | None = None
    rate: str | None = Field(None, examples=["5%"])
    pulls: Count | None = None
    copies: Count | None = None
    hard_pity: Count | None = None
    ramp: str | None = None
    ramp_from: Count | None = None
    featured: str | None = None
    guarantee: bool | None = None
    pity: Count | None = None
    guaranteed: bool | None = None


class SessionQuestion(Question):
    """What a staking plan does to a bankroll."""

    game: str = Field(examples=["roulette"])
    bet: str | None = Field(None, examples=["red"])
    plan: str | None = Field(None, examples=["martingale"])
    bankroll: str = Field(examples=["255"])
    base: str | None = None
    goal: str | None = None
    rounds: Count | None = Field(None, examples=[200])
    table_max: str | None = None
    short: str | None = None
    settings: Settings = {}


class StrategyQuestion(Question):
    """Blackjack's chart, or the price of each action of a hand."""

    hand: str | None = Field(None, examples=["Th,6s"])
    up: str | None = Field(None, examples=["9d"])
    settings: Settings = {}


class VerifyQuestion(Question):
    """Recompute a round, such as a `verifier` of the house's. A mismatch is a result too."""

    game: str = Field(examples=["dice"])
    server: str = Field(examples=["a revealed seed"])
    client: str | None = Field(None, examples=["my seed"])
    nonce: Count | None = Field(None, examples=[0])
    commitment: str | None = None
    claimed: str | None = None
    actions: str | None = None
    explain: bool = False
    settings: Settings = {}


QUESTIONS = {
    kind.__name__.removesuffix("Question").lower(): kind for kind in Question.__subclasses__()
}
