"""Instruments that tell an improvement from luck. Nothing that writes a book imports them."""
