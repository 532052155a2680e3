import time

import pytest

from tests.chaos.evidence import verdict
from tests.chaos.traffic import Traffic
from tests.support import race

pytestmark = pytest.mark.long


@pytest.mark.timeout(400)
def test_a_rolling_restart_under_load_fails_no_request_and_leaves_no_outcome_unknown(ws):
    site, rolling = ws.deployment, [True]

    def roll():
        try:
            for pair in zip(site.of("agent"), site.of("approvals"), strict=True):
                for replica in pair:
                    replica.terminate(wait=False)
                assert [replica.wait_for_exit() for replica in pair] == [0, 0]
                site.start()
        finally:
            rolling.clear()

    def keep_runs_coming():
        while rolling:
            if traffic.busy < 40:
                traffic.release(10)
            time.sleep(0.1)

    with Traffic(ws) as traffic:
        traffic.release(30)
        while len(traffic.ledger) < 5 and traffic.busy:
            time.sleep(0.01)
        race(roll, keep_runs_coming)
        traffic.settle()
        evidence, broken = verdict(traffic)

    assert broken == {}
    assert dict(evidence.failures) == {}
    # The external agents that carry out `shell` themselves die on purpose, whatever sayso does.
    unknown = [item["event"]["data"] for item in evidence.audit if item["event"]["type"] == "sayso.action.unknown"]
    assert [data for data in unknown if data["action"] != "shell"] == []
    sent = [call for call in evidence.ledger if call.tool != "shell"]
    assert len(sent) == len({call.run_id for call in sent}) > 5
