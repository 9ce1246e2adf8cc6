"""A tau2 simulation and its gold, written as other harnesses would save them."""

import json
import struct
import zlib
from itertools import count

import pyarrow as pa

SECRET = "sk-never-stored"


def task_of(simulation, gold, **criteria):
    return {
        "id": simulation["task_id"],
        "user_scenario": {"instructions": {"domain": "retail", "reason_for_call": "An order."}},
        "evaluation_criteria": {"actions": gold, **criteria},
    }


def nemo_gym(simulation, gold, domain="retail"):
    return {
        "reward": simulation["reward_info"]["reward"],
        "config": {
            "domain": domain,
            "llm_agent": "m",
            "llm_args_agent": {"api_key": SECRET, "temperature": 0.5},
            "llm_args_user": {"api_base": f"https://me:{SECRET}@example.com"},
            "num_trials": 1,
        },
        "task": task_of(simulation, gold),
        "result": {**simulation, "trial": None},
        "_ng_rollout_index": simulation["trial"],
    }


def areal(simulation, gold):
    return {
        "reward": simulation["reward_info"]["reward"],
        "messages": simulation["messages"],
        "task": task_of(simulation, gold),
        "reward_info": None,
        "error": None,
    }


def chat(simulation, gold):
    def message(said):
        calls = [
            {"id": "c", "function": {"name": c["name"], "arguments": json.dumps(c["arguments"])}}
            for c in said.get("tool_calls", ())
        ]
        return {"role": said["role"], "content": said["content"], "tool_calls": calls or None}

    return {
        "messages": list(map(message, simulation["messages"])),
        "gold": gold,
        "task_id": simulation["task_id"],
        "trial": simulation["trial"],
        "reward": simulation["reward_info"]["reward"],
        "domain": "retail",
        "model": "m",
    }


def inspect_sample(simulation, gold, *, explanation=None, prefix="", **criteria):
    """As in real logs, long texts of the events are attachments, and no event names its role."""
    numbers, attachments, events, trajectory = count(), {}, [], []

    def attached(value):
        if isinstance(value, dict):
            return {key: attached(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(attached, value))
        if isinstance(value, str) and len(value) > 100:
            attachments[key := f"{next(numbers):032}"] = value
            return f"attachment://{key}"
        return value

    for said in simulation["messages"]:
        message = {"id": f"m{next(numbers)}", "role": "assistant", "content": said["content"] or ""}
        if said["role"] == "tool":
            error = {"type": "unknown", "message": said["content"]} if said["error"] else None
            result = "" if error else said["content"]
            message |= {"role": "tool", "content": result, "error": error, "tool_call_id": "c"}
            events.append({"event": "tool", "id": "c", "result": attached(result), "error": error})
        else:
            message["tool_calls"] = [
                {"id": "c", "function": prefix + c["name"], "arguments": c["arguments"]}
                for c in said.get("tool_calls", ())
            ]
            usage = {"input_tokens": 5, "input_tokens_cache_read": 20, "output_tokens": 2}
            output = {"choices": [{"message": attached(message)}], "usage": usage}
            events.append({"event": "model", "output": output, "call": {"key": SECRET}})
        trajectory.append({"role": said.get("requestor", said["role"]), "message": message})
    value = "C" if simulation["reward_info"]["reward"] else "I"
    return {
        "id": simulation["task_id"],
        "epoch": simulation["trial"] + 1,
        "messages": [turn["message"] for turn in trajectory if turn["role"] == "user"],
        "scores": {"retail_scorer": {"value": value, "explanation": explanation}},
        "metadata": {"instance": "RetailAgent", "task": task_of(simulation, gold, **criteria)},
        "store": {
            "StoredAgentState:RetailAgent:messages": [{"role": "system", "content": "Be good."}],
            "StoredAgentState:RetailAgent:trajectory": trajectory,
            "RetailAgentTools:RetailTools:db": {"orders": {}},
        },
        "events": [*events, {"event": "span_begin", "type": "scorers"}, events[0]],
        "attachments": attachments,
    }


def inspect_log(samples, task="inspect_evals/tau2_retail"):
    launch = {
        "created": "2026-01-01T00:00:00+00:00",
        "task": task,
        "model": "m",
        "model_args": {"api_key": SECRET},
        "model_base_url": f"https://me:{SECRET}@example.com",
        "model_generate_config": {"temperature": 0.5, "extra_headers": {"key": SECRET}},
        "model_roles": {"user": {"model": "u", "args": {"api_key": SECRET}}},
        "config": {"epochs": 2},
    }
    return {"version": 2, "status": "success", "eval": launch, "samples": samples}


def save_eval(log, path, header="header.json"):
    """A ZIP archive of Zstandard members, which zipfile cannot write before Python 3.14."""
    members = {f"samples/{s['id']}_epoch_{s['epoch']}.json": s for s in log["samples"]}
    members[header] = {key: value for key, value in log.items() if key != "samples"}
    body = index = b""
    for name, member in members.items():
        text = json.dumps(member).encode()
        packed = pa.compress(text, "zstd", asbytes=True)
        sizes = (zlib.crc32(text), len(packed), len(text), len(name), 0)
        common = struct.pack("<5H3L2H", 63, 0, 93, 0, 33, *sizes)
        index += b"PK\1\2\x3f\0" + common + struct.pack("<10xL", len(body)) + name.encode()
        body += b"PK\3\4" + common + name.encode() + packed
    end = struct.pack("<4x2H2LH", len(members), len(members), len(index), len(body), 0)
    path.write_bytes(body + index + b"PK\5\6" + end)
    return path


def save_lines(records, path):
    path.write_text("".join(f"{json.dumps(each)}\n" for each in records), encoding="utf-8")
    return path
