"""Texas hold'em: the hand evaluator, equity and outs."""
