"""The pages and the API, by reader."""
