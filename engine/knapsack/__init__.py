"""The knapsack problem: a Markov chain on the choices of items, far too many to draw."""
