"""The exact answers beside the drawing: a sentence, with tables, plots or lines of working."""
