"""Reading a chain as people keep it: each format gives a table or entries, and the rules run once."""
