"""What happens over many rounds: streaks, and a bankroll under a staking plan."""

from housemath._questions.sessions.sessions import session
from housemath._questions.sessions.streaks import Streak, streak
from housemath._questions.sessions.views import PlanComparison, Session

__all__ = ["PlanComparison", "Session", "Streak", "session", "streak"]
