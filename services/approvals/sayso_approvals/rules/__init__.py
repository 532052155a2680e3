"""What happens to a plan or a call that waits for people. No I/O, and time is an input."""
