"""Build the website, on which the lessons' explorers and exercises run in the browser."""
