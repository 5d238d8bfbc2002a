"""From the bytes of a file to the passages that `file_search` finds."""
