"""The chain workspace."""
