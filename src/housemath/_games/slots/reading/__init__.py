"""Reading a slot file. It is a stored format: a file that reads today must always play the same."""
