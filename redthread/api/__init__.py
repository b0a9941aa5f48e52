"""The operations that `redthread` exports. Each one delegates to the layer that owns it."""
