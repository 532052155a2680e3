"""Asking a model for its next turn."""
