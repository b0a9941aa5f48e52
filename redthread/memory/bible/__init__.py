"""The people, places and things of a book, read from its text and corrected by its author."""
