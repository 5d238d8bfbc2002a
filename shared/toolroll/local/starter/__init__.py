"""The small model that `toolroll dev` serves when no provider is configured."""
