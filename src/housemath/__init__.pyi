from housemath._apps.betkyo_verifier import (
    VerifierOutput as VerifierOutput,
    betkyo_verify as betkyo_verify,
)
from housemath._apps.house import (
    Export as Export,
    History as History,
    House as House,
    Quote as Quote,
    Rotation as Rotation,
    Round as Round,
    Status as Status,
    house as house,
)
from housemath._apps.reports import Report as Report, report as report
from housemath._apps.web import Site as Site, serve as serve, site as site
from housemath._calculators.dice import Dice as Dice, dice as dice
from housemath._calculators.odds import (
    Margin as Margin,
    Odds as Odds,
    OddsTable as OddsTable,
    margin as margin,
    odds as odds,
)
from housemath._calculators.poker import (
    Equity as Equity,
    Outs as Outs,
    equity as equity,
    outs as outs,
)
from housemath._calculators.pulls import Pulls as Pulls, pulls as pulls
from housemath._core.errors import InputError as InputError, Mismatch as Mismatch
from housemath._core.figure import Figure as Figure
from housemath._core.result import Result as Result
from housemath._engine.game import Game as Game
from housemath._games.blackjack.advice import (
    HandPrices as HandPrices,
    Strategy as Strategy,
    strategy as strategy,
)
from housemath._games.registry import game as game
from housemath._games.slots.analysis.views import SlotPrice as SlotPrice
from housemath._games.slots.tuning import Tuning as Tuning, tune as tune
from housemath._questions.audit import Audit as Audit, audit as audit
from housemath._questions.chain import Chain as Chain, chain as chain
from housemath._questions.price import (
    GameComparison as GameComparison,
    Outcomes as Outcomes,
    Price as Price,
    Prices as Prices,
    outcomes as outcomes,
    price as price,
)
from housemath._questions.sessions import (
    PlanComparison as PlanComparison,
    Session as Session,
    Streak as Streak,
    session as session,
    streak as streak,
)
from housemath._questions.simulate import Simulation as Simulation, simulate as simulate
from housemath._questions.verify import (
    Games as Games,
    Replay as Replay,
    Verification as Verification,
    games as games,
    replay as replay,
    verify as verify,
)

__version__: str
