"""What tuning aims at."""

from dataclasses import dataclass
from typing import ClassVar

from housemath._core.limits import Limit

SEARCH_SECONDS = Limit("seconds of processor time in the search of tune", 30)


@dataclass(frozen=True)
class Goal:
    RTP_WITHIN: ClassVar[float] = 0.0001
    HIT_WITHIN: ClassVar[float] = 0.001

    rtp: float
    hit_rate: float | None

    def met(self, rtp: float, hit_rate: float | None) -> bool:
        """Strictly inside, so that no rounding of a double decides it."""
        hits = 0 if self.hit_rate is None else abs((hit_rate or 0) - self.hit_rate)
        return max(abs(rtp - self.rtp) / self.RTP_WITHIN, hits / self.HIT_WITHIN) < 0.999
