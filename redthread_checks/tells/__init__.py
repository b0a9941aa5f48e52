"""Habits that mark prose as a machine's."""
