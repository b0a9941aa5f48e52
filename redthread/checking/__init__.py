"""Checking a text or a plan, with the same runner and severities as the gate."""
