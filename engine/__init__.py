"""Models, mathematics, simulation and files. Nothing here imports Qt."""
