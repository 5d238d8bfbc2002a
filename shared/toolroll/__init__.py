"""Toolroll: AI agents that you can audit by reading."""
