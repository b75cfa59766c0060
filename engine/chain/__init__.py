"""Finite Markov chains: the model, its exact answers and the walk."""
