"""Reading and writing manuscripts."""
