"""Data, parts and mistakes that more than one exercise uses."""
