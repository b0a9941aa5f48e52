"""Print the results that several commands share."""
