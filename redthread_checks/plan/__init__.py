"""Checks of the plan, run by `audit` and before any scene is written."""
