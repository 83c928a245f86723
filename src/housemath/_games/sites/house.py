"""The house's own games."""

EVIDENCE = "Our own scheme: this code is its definition."
