"""OAuth tokens for the credentials of a workspace: getting, keeping and renewing them."""
