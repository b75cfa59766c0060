"""Exact answers about a finite chain, one topic a module."""
