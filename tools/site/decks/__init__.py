"""The reveal.js decks: one web page of slides for each lesson, or for a notebook of a lecturer's own."""
