"""The document, and the files that Lilyhop reads and writes."""
