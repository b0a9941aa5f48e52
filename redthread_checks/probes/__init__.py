"""Questions for a model. Each counts only once the model has passed its exam."""
