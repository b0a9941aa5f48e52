"""How much memory this machine has for a local model."""

from __future__ import annotations

import shutil
import subprocess

from redthread.config.user import read_config

GIGABYTE = 2**30
#: The share of main memory that a model may take. macOS lends about as much to its GPU.
MEMORY_SHARE = 0.7


def card_gigabytes() -> float | None:
    """The user's setting, or else what nvidia-smi says."""
    if vram := read_config().vram:
        return vram
    if not (tool := shutil.which("nvidia-smi")):
        return None
    query = [tool, "--query-gpu=memory.total", "--format=csv,noheader,nounits"]
    try:
        return (
            sum(map(int, subprocess.run(query, capture_output=True, timeout=5).stdout.split()))
            / 1024
            or None
        )
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return None


def main_gigabytes() -> float:
    import psutil

    return psutil.virtual_memory().total / GIGABYTE * MEMORY_SHARE


def model_gigabytes() -> float:
    return card_gigabytes() or main_gigabytes()
