"""The study commands, a module each."""
