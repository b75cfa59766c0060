"""One sampler a file: its kernel, how it starts, and how it explains a step."""
