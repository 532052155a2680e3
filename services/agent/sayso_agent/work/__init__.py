"""The shell around the loop: leases, the mailbox, commits and effects."""
