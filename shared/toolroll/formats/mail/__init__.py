"""E-mail without I/O: what a customer wrote, whether a machine sent it, and our answer."""
