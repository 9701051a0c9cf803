"""A Result as terminal text or as a page. Import the one that you need: the page loads Jinja."""
