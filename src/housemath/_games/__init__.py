"""One module or folder for each family of games. Each lists its games in `GAMES`."""
