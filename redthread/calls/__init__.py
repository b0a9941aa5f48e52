"""Model calls: choosing a model, retrying, budgets and the call log."""
