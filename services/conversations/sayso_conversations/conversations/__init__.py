"""The messages and the skills of conversations."""
