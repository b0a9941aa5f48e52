"""The redthread application. The API for plugins is `redthread_core`."""
