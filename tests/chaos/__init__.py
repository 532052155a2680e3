"""Gated runs under crashes and outages, judged by what the tools saw. `python -m tests.chaos` is `make chaos`.

shop        The workspace, its tools, and the ledger that they keep outside sayso.
forking     Replicas that start quickly.
proxy       The way to the replicas.
traffic     People who ask for runs and decide on them, and remember what they were told.
troubles    What goes wrong, in an order drawn from a seed.
evidence    What is known once it is over.
checks      The promises, as pure functions of the evidence.
storm       All of it, on a broker and a Postgres of its own.
"""
