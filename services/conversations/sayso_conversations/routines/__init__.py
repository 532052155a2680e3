"""Runs that start on a schedule."""
