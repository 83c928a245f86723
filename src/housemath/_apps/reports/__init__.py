"""Published measurements, each traceable to the run that made it."""

from housemath._apps.reports.reports import report

__all__ = ["report"]
