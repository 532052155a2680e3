"""Gated runs under kill -9, frozen processes, restarts of everything and replayed topics. Exits 1 on a breach."""

import argparse
import gc
import logging
import pickle
import random
import resource
import shutil
import signal
import sys
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path

from tests.chaos.checks import CHECKS, work_moves_again_soon
from tests.chaos.failover import fail_over
from tests.chaos.spending import refused_runs
from tests.chaos.storm import storm


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tests.chaos", description=__doc__)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6), help="default: a new one")
    parser.add_argument("--runs", type=positive, default=2000, help="default: %(default)s")
    parser.add_argument("--rounds", type=positive, default=10, help="default: %(default)s; four have every trouble")
    parser.add_argument(
        "--failover", action="store_true", help="upgrade, and lose nodes of clusters, in place of rounds"
    )
    options = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    gc.set_threshold(100_000, 20, 20)  # The evidence of a long study is millions of objects, and none is garbage.
    # Each run in flight holds a connection open.
    resource.setrlimit(resource.RLIMIT_NOFILE, (10_000, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
    for name in ("aiokafka", "aiohttp.server", "asyncio"):  # They report every connection that a kill cuts.
        logging.getLogger(name).setLevel(logging.CRITICAL)
    tell, folder = partial(print, flush=True), Path(tempfile.mkdtemp(prefix="sayso-chaos-"))
    mode = "through an upgrade and fail-overs" if options.failover else f"in {options.rounds} rounds"
    tell(f"Seed {options.seed}: {options.runs} runs {mode}. Logs: {folder}")

    play = fail_over if options.failover else partial(storm, rounds=options.rounds)
    evidence, broken = play(folder, seed=options.seed, runs=options.runs, tell=tell)

    decisions = Counter(decision.gate for timeline in evidence.timelines for decision in timeline.decisions)
    undone = sum(call.tool == "cancel" for trip in evidence.trips for call in trip.calls)
    repeats = len(evidence.ledger) - len({call.run_id for call in evidence.ledger})
    tell(
        f"\n{len(evidence.runs)} runs ({sum(bool(each.answers) for each in evidence.timelines)} of external agents), "
        f"{decisions['plan']} plans, {decisions['call']} call approvals, "
        f"{decisions['retry']} retry approvals, {len(evidence.ledger)} calls ({repeats} repeats), "
        f"{len(refused_runs(evidence))} calls over budget, "
        f"{len(evidence.trips)} more runs with data flow ({undone} undoing calls), "
        f"{len(evidence.audit)} audit events, {evidence.failures.total()} requests sent again.\n"
    )
    for check in (check for check in CHECKS if options.failover or check is not work_moves_again_soon):
        breaches = broken.get(check.__name__, [])
        tell(f"{f'{len(breaches)} BROKEN' if breaches else 'held':>12}  {check.__name__.replace('_', ' ')}")
        for breach in breaches[:5]:
            tell(f"{'':14}{breach}")
    if broken:
        (folder / "evidence.pickle").write_bytes(pickle.dumps(evidence))
        tell(f"\nThe logs and the evidence are kept in {folder}. To repeat it, add --seed {options.seed} to ARGS.")
        return 1
    shutil.rmtree(folder)
    return 0


if __name__ == "__main__":
    sys.exit(main())
