"""From a premise to a plan. The model invents; code schedules and checks."""
