"""Solvers for (I - Q) x = b, where Q holds the moves inside a set of states that every walk leaves."""
