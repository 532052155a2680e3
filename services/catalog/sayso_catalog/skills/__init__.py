"""Skills: their edits, versions, permissions and files."""
