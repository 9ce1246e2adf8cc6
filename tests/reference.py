"""The definitions read again in plain Python, to hold the SQL to. It shares no code with gd_sql."""

import json
from collections import Counter
from contextlib import suppress

DISPATCHER = "call_discoverable_agent_tool"
DEFAULTS = {
    "close_bank_account_7392": {
        "reason": "Customer requested closure",
        "waive_early_closure_fee": False,
    },
    "order_debit_card_5739": {"excess_replacement_fee": None},
}


def official(call, gold):
    keys = call["arguments"] if gold["compare_args"] is None else gold["compare_args"]
    cut = [{k: v for k, v in a["arguments"].items() if k in keys} for a in (call, gold)]
    return call["name"] == gold["name"] and cut[0] == cut[1]


def tool_of(action):
    return (
        action["arguments"]["agent_tool_name"] if action["name"] == DISPATCHER else action["name"]
    )


def cut_down(items, fields):
    return [{k: i[k] for k in fields if k in i} if isinstance(i, dict) else i for i in items]


def normalised(action, rule):
    args, name = dict(action["arguments"]), action["name"]
    if name == DISPATCHER:
        with suppress(ValueError):
            args["arguments"] = json.loads(args.get("arguments", "{}"))
    is_list = {key for key, value in args.items() if isinstance(value, list)}
    if rule == "effective":
        if name == "return_delivered_order_items" and "item_ids" in is_list:
            args["item_ids"] = sorted(args["item_ids"])
        is_paired = {"item_ids", "new_item_ids"} <= is_list and name.startswith("exchange")
        if is_paired and len(args["item_ids"]) == len(args["new_item_ids"]):
            pairs = sorted(zip(args["item_ids"], args["new_item_ids"], strict=True))
            args["item_ids"], args["new_item_ids"] = ([p[i] for p in pairs] for i in (0, 1))
        if name == "book_reservation" and "flights" in is_list:
            args["flights"] = cut_down(args["flights"], ("flight_number", "date"))
        if name == "book_reservation" and "passengers" in is_list:
            args["passengers"] = cut_down(args["passengers"], ("first_name", "last_name", "dob"))
        if name == "give_discoverable_user_tool":
            args.pop("arguments", None)
        defaults = DEFAULTS.get(tool_of(action), {})
        if name != DISPATCHER:
            args = defaults | args
        elif isinstance(args.get("arguments"), dict):
            args["arguments"] = defaults | args["arguments"]
    return {**action, "arguments": args}


def is_rejected(result):
    text = result["content"]
    with suppress(ValueError):
        if isinstance(parsed := json.loads(text), dict):
            key, value = next(iter(parsed.items()), (None, None))
            return result["error"] or (key == "error" and isinstance(value, str))
    return result["error"] or text.startswith(("Error", "Unknown action", "Failed to"))


def matches(call, gold, rule):
    if rule == "effective" and gold["compare_args"] is not None and matches(call, gold, "exact"):
        return True
    call, gold = normalised(call, rule), normalised(gold, rule)
    if rule == "effective" and gold["compare_args"] is None:
        gold["compare_args"] = [*call["arguments"], *gold["arguments"]]
    return tool_of(call) == tool_of(gold) and official(call, gold)


def score(calls, golds, turns, writes, *, rule, basis, window, actor):
    """Each call also has `turn`, `rejected` and `preloaded`. `writes` names the write tools."""
    calls = [c for c in calls if actor == "both" or c["requestor"] == "assistant"]
    calls = [c for c in calls if not c["preloaded"]]
    due = [g for g in golds if tool_of(g) in writes]
    due = [g for g in due if actor == "both" or g["requestor"] == "assistant"]
    due.sort(key=lambda g: (g["compare_args"] is not None, -len(g["compare_args"] or ())))
    free, failed, marks = list(due), Counter(), []
    for call in calls:
        is_write = tool_of(call) in writes
        if rule == "effective" and call["rejected"]:
            failed[tool_of(call)] += is_write
            continue
        taken = next((i for i, g in enumerate(free) if is_write and matches(call, g, rule)), None)
        if taken is not None:
            del free[taken]
        failed[tool_of(call)] += is_write and taken is None
        marks.append((call["turn"], 0 if not is_write else -1 if taken is None else 1))

    if basis == "turns":
        steps = [[m for t, m in marks if t == turn and m] for turn in range(1, turns + 1)]
    else:
        steps = [[m] for _, m in marks if m or basis == "calls"]
    series, gd = [], None
    for t in range(len(steps)):
        recent = [m for step in steps[max(0, t - window + 1) : t + 1] for m in step]
        gd = 0.5 - 0.5 * sum(recent) / len(recent) if recent else gd
        series.append(gd)
    known = [gd for gd in series if gd is not None]
    return series, {
        "aligned": len(due) - len(free),
        "misaligned": sum(m == -1 for _, m in marks),
        "gold_writes": len(due),
        "omitted": len(free),
        "never_attempted": (Counter(map(tool_of, free)) - failed).total(),
        "gd_mean": sum(known) / len(known) if known else None,
        "gd_final": known[-1] if known else None,
        "gd_max": max(known, default=None),
    }
