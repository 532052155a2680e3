"""Connections to OAuth providers as users see them: signing in, signing out and listing a server's tools."""
