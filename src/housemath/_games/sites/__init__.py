"""For each site: its scheme, its pay tables and the reader of its history files."""
