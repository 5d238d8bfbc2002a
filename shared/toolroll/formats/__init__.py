"""Bytes in, text or rows out: documents, tables and mail. No I/O."""
