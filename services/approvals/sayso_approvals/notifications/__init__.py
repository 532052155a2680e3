"""Telling webhooks and Slack that something waits, and that it is settled."""
