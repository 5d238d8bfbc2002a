"""Mutated inputs for our own parsers: a result or a clear refusal, soon and in little memory."""
