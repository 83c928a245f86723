"""Odds in any form on one scale, and a bookmaker's margin. The standard library is enough."""
