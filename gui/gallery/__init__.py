"""The examples, a document's note, and new chains from a family."""
