"""The user's settings, and the reading of any TOML file that people edit."""
