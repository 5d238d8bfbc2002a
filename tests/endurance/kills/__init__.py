"""The parts of test_kills.py: a server to kill, the world around it, and a module for each kind of work."""
