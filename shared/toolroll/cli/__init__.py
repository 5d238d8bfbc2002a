"""The command line. Never part of a Lambda layer."""
