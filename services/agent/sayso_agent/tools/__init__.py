"""Sending a call that the gate has let through."""
