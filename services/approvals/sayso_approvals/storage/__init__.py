"""The SQL for plans and approvals."""
