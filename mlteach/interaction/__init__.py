"""The explorer engine and the feedback on exercises."""
