"""Sums and integrals over y, for any family."""
