"""What happens over many rounds: streaks, and a bankroll under a staking plan."""
