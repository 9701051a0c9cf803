"""The submission site. It needs the `server` extra."""
