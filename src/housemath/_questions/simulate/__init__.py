"""Simulation: many real rounds through the compiled rule, compared with the counted answer."""
