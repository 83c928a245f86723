"""Sharing work among threads, or among the workers of a cluster."""
