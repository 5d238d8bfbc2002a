"""The only code that imports openai. Every call is metered into the ledger."""
