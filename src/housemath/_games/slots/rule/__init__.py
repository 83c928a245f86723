"""The one rule of every slot, in stages: fill, transform, evaluate, cascade and award."""
