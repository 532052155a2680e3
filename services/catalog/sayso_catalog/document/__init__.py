"""The workspace document, and secrets."""
