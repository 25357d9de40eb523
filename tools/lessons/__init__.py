"""From a lesson's source to its notebook."""
