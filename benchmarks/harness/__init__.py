"""What speed.py and interfaces.py are built from."""
