"""The types, catalog, limits, errors and rules that every other part shares. No I/O."""
