"""A slot's figures, counted without playing it. `figures.py` puts the other modules together."""
