"""Proof that a plugin does what it declares. The two functions here are public."""

from redthread.testkit.conformance import provider_problems
from redthread.testkit.verification import assert_verified

__all__ = ["assert_verified", "provider_problems"]
