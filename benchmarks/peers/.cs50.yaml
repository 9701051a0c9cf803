check50:
  checks: with_check50.py
