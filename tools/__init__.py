"""Tools for the course's authors. None of them is installed with the package."""
