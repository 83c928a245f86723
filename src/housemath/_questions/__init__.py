"""What can be asked of any game. Nothing here names a site or a game."""
