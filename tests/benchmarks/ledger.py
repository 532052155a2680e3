"""The benchmark's tool, loaded as a plug-in. Its ledger is the judge of what ran, and when."""

import os
import time
from pathlib import Path

import sayso


@sayso.action
async def apply_change(ctx: sayso.ActionContext, step: int, args: str) -> str:
    started = time.monotonic()
    with Path(os.environ["BENCH_LEDGER"]).open("ab", buffering=0) as ledger:
        ledger.write(f"{ctx.run_id} {step} {started}\n".encode())
    return os.urandom(512).hex()
