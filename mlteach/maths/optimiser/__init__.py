"""The search behind `fit`."""
