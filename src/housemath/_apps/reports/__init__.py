"""Published measurements, each traceable to the run that made it."""

from housemath._apps.reports.reports import report
from housemath._apps.reports.views import Report

__all__ = ["Report", "report"]
