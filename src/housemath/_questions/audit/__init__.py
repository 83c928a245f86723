"""Auditing a whole bet history. `pipeline.py` describes the steps."""
