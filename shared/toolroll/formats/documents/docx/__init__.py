"""Word documents. mammoth converts them to HTML, once what it would drop has been written out as text."""
