"""Scripts that need PyTorch, which the course does not install."""
