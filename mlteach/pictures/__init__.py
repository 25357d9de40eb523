"""The one style, and the panels that every figure is composed from."""
