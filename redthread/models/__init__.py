"""Models: choosing one, retries, budgets, the call log, exams and profiles."""
