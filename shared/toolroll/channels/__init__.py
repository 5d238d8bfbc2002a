"""Auto-reply: one pipeline (intake, answering, delivery) and five thin adapters."""
