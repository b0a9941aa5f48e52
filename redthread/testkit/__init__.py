"""Proof that a plugin does what it declares."""
