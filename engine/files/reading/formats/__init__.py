"""One thin step for each file format, to a table or to entries."""
