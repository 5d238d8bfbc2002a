"""The laptop stack. Never part of a Lambda layer."""
