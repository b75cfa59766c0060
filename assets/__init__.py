"""Examples and icons."""
