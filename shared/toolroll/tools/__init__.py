"""The tool compiler, and one module per tool type."""
