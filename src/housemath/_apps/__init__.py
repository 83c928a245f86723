"""What is built on the library: the command, the page, the play-money house and the reports."""
