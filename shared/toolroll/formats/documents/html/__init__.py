"""HTML pages, and Word documents once they are HTML."""
