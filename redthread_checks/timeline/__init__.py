"""Dates, hours, seasons and spans of years, and the arithmetic on them."""
