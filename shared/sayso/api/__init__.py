"""The bodies of the public API and the public topics. Statuses are plain text, since releases may add values."""
