"""Reading and writing users' files: tables, workbooks, TOML and JSON."""
