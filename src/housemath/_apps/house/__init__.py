"""The play-money house: its ledger, and the tables that settle bets by the games' own rules."""
