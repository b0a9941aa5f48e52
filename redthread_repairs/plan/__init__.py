"""Rungs that mend a plan. None uses a model, and none invents story."""
