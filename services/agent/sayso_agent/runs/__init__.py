"""Runs as callers meet them: accepting, reading, answering and erasing."""
