"""Distributions, divergences, losses and fitting. Nothing here draws."""
