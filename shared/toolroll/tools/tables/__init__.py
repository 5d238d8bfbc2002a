"""What the `table` tool runs: SQL over a loaded sheet, and whose rows it may see."""
