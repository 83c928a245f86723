"""What happens over many rounds: streaks, and a bankroll under a staking plan."""

from housemath._questions.sessions.sessions import session
from housemath._questions.sessions.streaks import streak

__all__ = ["session", "streak"]
