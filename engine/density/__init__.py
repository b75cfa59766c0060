"""Target densities, their exact reference and the samplers."""
