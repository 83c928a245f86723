"""The blackjack analyser: the edge of any rules under any strategy, by counting."""
