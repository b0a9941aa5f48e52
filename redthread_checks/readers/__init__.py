"""Readers: text in, located facts out."""
