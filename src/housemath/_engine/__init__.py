"""What every game is made of: rules, bets, laws and draws, and the ways to run and count them."""
