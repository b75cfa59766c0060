"""Figures and data leaving the window."""
