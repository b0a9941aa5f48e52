"""From a premise to a plan. Code schedules; the model only fills in."""
