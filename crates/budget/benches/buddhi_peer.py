"""Times buddhikernel for kernel.rs, which talks to it in lines of JSON.

The first line in is a batch. For that and for each further line, the batch is supervised from
fresh state, and one line goes out: the CPU seconds, the statuses and the number of deliveries.
"""

import gc
import json
import sys
import time
from typing import Any

from buddhi.closure import Stream, supervise_stream
from buddhi.decisions.effort_model import IterationBudget
from buddhi.decisions.validity_and_ask import PreReasonedAsk
from buddhi.reference.naive_pack import InMemoryStore, NaiveRouter, naive_policy_pack
from buddhi.stage0.conditioning import Item, RawItem, condition


class Counter:
    """A transport that only counts."""

    def __init__(self) -> None:
        self.delivered = 0

    def deliver(self, ask: PreReasonedAsk) -> None:
        self.delivered += 1


class Observer:
    """An environment that can see outside resolutions."""

    def can_observe_oob(self) -> bool:
        return True


def raw_item(fields: dict[str, Any]) -> RawItem:
    known = {key: fields[key] for key in RawItem.__dataclass_fields__}
    known["changes"] = tuple(known["changes"])
    return RawItem(**known)


def is_resolved(item: Item) -> bool:
    return item.source == "mirror"


def one_pass(items: list[RawItem], rounds: int, scope: str) -> dict[str, object]:
    pack, store, transport = naive_policy_pack(), InMemoryStore(), Counter()
    store.exclude_permanent("noisy")
    budget = IterationBudget(rounds_remaining=rounds, max_rounds=rounds)

    start = time.process_time()
    stream = Stream("batch", tuple(condition(items, pack)))
    result = supervise_stream(
        stream, pack, NaiveRouter(), store, transport, Observer(), budget, is_resolved, scope
    )
    seconds = time.process_time() - start

    statuses = [outcome.status for outcome in result.outcomes]
    return {"seconds": seconds, "statuses": statuses, "delivered": transport.delivered}


def main() -> None:
    # The collector would only slow the peer down: nothing here makes a cycle.
    gc.disable()
    batch = json.loads(sys.stdin.readline())
    items = [raw_item(fields) for fields in batch["items"]]
    while True:
        print(json.dumps(one_pass(items, batch["rounds_remaining"], batch["scope"])), flush=True)
        if not sys.stdin.readline():
            return


if __name__ == "__main__":
    main()
