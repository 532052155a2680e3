"""The agent loop, with no I/O: `decide` says what happens next, and `evolve` applies each record of it to the state."""
