"""Recomputing rounds from their seeds. Standard library only, so it also runs in a browser."""
