"""Auditing a whole bet history. `pipeline.py` describes the steps."""

from housemath._questions.audit.report import Audit
from housemath._questions.audit.run import audit

__all__ = ["Audit", "audit"]
