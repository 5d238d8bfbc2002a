"""The sandbox of the `plugin` tool: what an app's code offers, whether it can run, and running it."""
