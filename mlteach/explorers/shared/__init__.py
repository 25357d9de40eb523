"""Data and drawing that several lessons' explorers use."""
