"""What bets really cost, by counting."""
