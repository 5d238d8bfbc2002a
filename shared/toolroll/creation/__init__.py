"""The three background steps that follow the creation of an agent."""
