"""Numba: the compile cache, the SHA-256 kernels and the compiled version of `Draws`."""
