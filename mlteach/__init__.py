"""The helper behind the mlteach lessons."""
