"""The child process. It reads its settings from stdin, and exits when stdin closes.

The pipe closes however the parent dies, SIGKILL included, and keeps the key out of `ps`.
"""

import json
import os
import sys
import threading


def _exit_with_parent() -> None:
    sys.stdin.read()
    os._exit(0)


def main() -> None:
    import xllamacpp

    settings = json.loads(sys.stdin.readline())
    watchdog = threading.Thread(target=_exit_with_parent, daemon=True)
    watchdog.start()
    parameters = xllamacpp.CommonParams()
    parameters.model.path = settings["path"]
    parameters.hostnames = ["127.0.0.1"]
    parameters.port = settings["port"]
    parameters.api_keys = [settings["key"]]
    parameters.n_ctx = settings["context"]
    parameters.n_parallel = 1
    parameters.cache_ram_mib = 1024
    parameters.ui = False
    if all("CPU" in device["name"] for device in xllamacpp.get_device_info()):
        # On a processor, flash attention generates a third slower at 1,300 tokens of context.
        off = xllamacpp.llama_flash_attn_type.LLAMA_FLASH_ATTN_TYPE_DISABLED
        parameters.flash_attn_type = off
    if settings["embedding"]:
        parameters.embedding = True
        parameters.pooling_type = xllamacpp.llama_pooling_type.LLAMA_POOLING_TYPE_MEAN
        parameters.n_batch = parameters.n_ubatch = settings["context"]
    if threads := settings["threads"]:
        parameters.cpuparams.n_threads = parameters.cpuparams_batch.n_threads = threads
    server = xllamacpp.Server(parameters)
    print(f"listening on {server.listening_address}", flush=True)
    watchdog.join()


if __name__ == "__main__":
    main()
