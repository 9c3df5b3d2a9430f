"""The course folder, its settings, term.toml and its students."""
