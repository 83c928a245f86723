"""Numba: the compile cache, the SHA-256 kernels and the compiled twin of the draws."""
