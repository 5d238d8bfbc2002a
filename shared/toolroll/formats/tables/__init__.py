"""Reads a CSV, TSV or XLSX file, as people save them, into the database behind a `table` tool."""
