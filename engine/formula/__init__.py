"""Formulas as people type them. They are data, and never run as Python."""
