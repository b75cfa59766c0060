"""The lilyhop command. It imports Qt only to open the window or draw a figure."""

import os

# Set before numpy loads. A second BLAS thread makes elimination slower, and takes the window's core.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
