"""The models, the catalog and the errors that every other part shares. No I/O."""
