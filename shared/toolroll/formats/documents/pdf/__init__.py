"""PDFs. PDFium gives characters and shapes with their places, from which lines and tables are rebuilt."""
