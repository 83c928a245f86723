"""Published measurements, each traceable to the run that made it."""
