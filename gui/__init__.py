"""The window and the command."""
