"""Planted defects, clean controls and benchmarks. None of this ships in the wheel."""
