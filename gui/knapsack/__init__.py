"""The knapsack workspace."""
