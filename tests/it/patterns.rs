//! Patterns match as in Python.
