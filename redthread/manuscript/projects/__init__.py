"""The projects of writing programs. Each gives its documents in order, and is never written to."""
