"""Scoped Search, on Postgres full-text search."""
