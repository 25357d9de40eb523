"""Turn what users pass into what the formulas need, or say what is wrong with it."""
