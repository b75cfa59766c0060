"""The density workspace."""
