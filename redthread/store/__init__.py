"""A run on disk: its settings, plan, journal and working copy."""
