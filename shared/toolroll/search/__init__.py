"""The index of an agent's passages, and their ranking."""
