"""A column of costs in a stored run."""

from typing import Any

import requests

BATCHES = (
    "label,score,amount\n1,0.95,20\n1,0.85,15\n0,0.8,60\n1,0.7,3\n0,0.55,10\n",
    "amount,label,score\n10,0,0.45\n900,1,0.4\n50,0,0.3\n5,0,0.2\n5,0,0.1\n",
)


def test_a_run_uses_its_costs_unless_a_report_gives_others(server: str) -> None:
    run = f"{server}/v1/runs/payments"
    for batch in BATCHES:
        requests.post(f"{run}/batches?miss_cost=amount", data=batch).raise_for_status()

    def report(query: str) -> Any:
        return requests.get(f"{run}?{query}").json()

    fees = "false_alarm_cost=5&hit_cost=5"
    assert report(fees)["recommended"]["cost"] == 35
    assert report(fees)["by_expected_cost"]["cost"] == 33
    assert report("")["metrics"]["cost"] == 900 + 2
    assert report("miss_cost=10")["metrics"]["cost"] == 10 + 2
    assert report("miss_cost=none&cost_ratio=4")["metrics"]["cost"] == 4 + 2
    assert "miss_cost=none" in report("cost_ratio=4")["detail"]
    assert report("miss_cost=fee")["code"] == "invalid_option"

    number = requests.post(f"{run}/batches?miss_cost=amount&hit_cost=5", data=BATCHES[0])
    assert number.json()["code"] == "invalid_option"
    assert requests.post(f"{run}/batches", data=BATCHES[0]).json()["code"] == "batch_mismatch"
    assert report("")["rows"] == 10
