"""What `bench` measured of a model, and how `write` uses it."""
