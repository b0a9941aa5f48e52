"""Checking a whole manuscript, with the same runner and severities as the gate."""
