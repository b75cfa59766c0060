"""What the tables and plots of a chain show, as plain values."""
