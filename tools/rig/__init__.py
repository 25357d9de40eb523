"""Browsers and servers for the tests, the screenshots and the benchmark."""
