"""The same conversations give the same scores, whichever harness saved them."""

import json
import zipfile

import pytest
from builders import READ, WRITE, call, gold, order, run, save, say, simulation
from conftest import ROOT, Lab
from harnesses import (
    SECRET,
    areal,
    chat,
    inspect_log,
    inspect_sample,
    nemo_gym,
    save_eval,
    save_lines,
)

from gd_sql import InputError
from gd_sql.ingest import limits

LONG = {"order_id": "很长" * 60}
STOP = say("user", "Thanks. ###STOP###")
ENDING = (say("assistant", "Bye"), STOP)
REFUSED = {"result": "Error: no such order", "error": True}

# Each conversation with its gold, and its (aligned, misaligned, omitted, gd_mean) under `exact`.
CASES = {
    "right": ([call(READ), call(WRITE, LONG)], [gold(WRITE, LONG)], (1, 0, 0, 0.0)),
    "wrong": ([call(WRITE, order(2))], [gold()], (0, 1, 1, 1.0)),
    "retry": ([call(WRITE, order(2), **REFUSED), call()], [gold()], (1, 1, 0, 0.75)),
    "repeat": ([call(), call()], [gold()], (1, 1, 0, 0.25)),
    "omitted": ([], [gold()], (0, 0, 1, None)),
    "nothing due": ([], [], (0, 0, 0, None)),
}
PAIRS = [
    (simulation(*steps, *ENDING, task=name, reward=float(misaligned == omitted == 0)), due)
    for name, (steps, due, (_, misaligned, omitted, _)) in CASES.items()
]
RIGHT, WRONG = PAIRS[:2]
RUNS = ["areal", "chat", "chats", "deflated", "inspect", "nemo", "stripped", "tau1", "tau2", "zstd"]


def as_tau1(said, due):
    actions = [{"name": each["name"], "kwargs": each["arguments"]} for each in due]
    log = chat(said, due)
    info = {"task": {"actions": actions}}
    return {"traj": log["messages"], "info": info, **{k: log[k] for k in ("task_id", "reward")}}


@pytest.fixture(scope="module")
def every(tmp_path_factory):
    """One run in each format. Their greetings differ, or they would be copies of one run."""
    lab = Lab(tmp_path_factory.mktemp("formats"))
    folder = lab.folder

    def records(convert, name):
        greeting = say("user", f"Hello from {name}")
        return [
            convert({**said, "messages": greeting + said["messages"][1:]}, due)
            for said, due in PAIRS
        ]

    tasks = {said["task_id"]: due for said, due in PAIRS}
    save(run(records(lambda said, _: said, "tau2"), tasks), folder / "tau2.json")
    save(records(as_tau1, "tau1"), folder / "tau1.json")
    save_lines(records(nemo_gym, "nemo"), folder / "nemo.jsonl")
    save_lines(records(chat, "chat"), folder / "chat.jsonl")
    for name, convert in (("areal", areal), ("chats", chat)):
        for number, record in enumerate(records(convert, name)):
            save(record, folder / name / f"{number}.json")
    save(inspect_log(records(inspect_sample, "inspect")), folder / "inspect.json")
    save_eval(inspect_log(records(inspect_sample, "zstd")), folder / "zstd.eval")
    stripped = records(inspect_sample, "stripped")
    for each in stripped:
        each["events"] = [event for event in each["events"] if event["event"] != "model"]
        trajectory = each["store"]["StoredAgentState:RetailAgent:trajectory"]
        trajectory[3:3] = trajectory[:3]  # Real logs repeat messages so.
    save(inspect_log(stripped), folder / "stripped.json")
    with zipfile.ZipFile(folder / "deflated.eval", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("_journal/start.json", json.dumps(inspect_log([])))
        for each in records(inspect_sample, "deflated"):
            archive.writestr(f"samples/{each['id']}.json", json.dumps(each))
    report = lab.ingest(folder)
    assert sorted(each.run_name for each in report.runs) == RUNS
    return lab


def by_run(lab, columns, relation="simulation_scores", **options):
    found = {name: {} for name in RUNS}
    for name, task, *values in lab.rows(
        f"select run_name, task_id, {columns} from {relation}", **options
    ):
        found[name][task] = tuple(values)
    return found


def test_the_scores(every):
    expected = {name: scores for name, (_, _, scores) in CASES.items()}
    assert by_run(every, "aligned, misaligned, omitted, gd_mean") == dict.fromkeys(RUNS, expected)


@pytest.mark.parametrize("basis", ["calls", "turns"])
def test_the_scores_under_other_settings(every, basis):
    columns = "total_drift, reward, gd_mean, gd_max, never_attempted, unscored_reason"
    found = by_run(every, columns, rule="effective", basis=basis)
    assert found["tau2"]["retry"][0] == 0
    assert found == dict.fromkeys(RUNS, found["tau2"])


def test_whole_numbers_with_a_point_are_read_as_those_without(lab, other_lab):
    said = {**RIGHT[0], "id": 7, "task_id": 3, "seed": 5}
    usage = {"prompt_tokens": 10, "completion_tokens": 2}
    said["messages"] = [{**message, "usage": usage} for message in said["messages"]]
    due = [{**RIGHT[1][0], "action_id": 1}]
    documents = {
        "tau2": run([said], {3: due}, num_trials=4, max_steps=200, max_errors=10, seed=300),
        "inspect": inspect_log([inspect_sample({**said, "trial": 1}, due)]),
        "nemo": nemo_gym({**said, "trial": 2}, due),
        "chat": chat(said, due) | {"id": 7},
    }
    documents["inspect"]["eval"]["task_args"] = {"message_limit": 50}
    documents["nemo"]["config"] |= {"max_steps": 200, "seed": 300}
    for name, document in documents.items():
        lab.load(document, f"{name}.json")
        other_lab.load(json.loads(json.dumps(document), parse_int=float), f"{name}.json")
    facts = "select run_id, header_hash, num_trials, max_steps, seed from runs order by first_key"
    assert other_lab.rows(facts) == lab.rows(facts)
    assert [row[3] for row in lab.rows(facts)] == [200, 50, 200, None]
    assert other_lab.contents() == lab.contents()


def test_the_causes(every):
    expected = {
        "wrong": ("wrong_arguments",),
        "retry": ("unexplained",),
        "repeat": ("unwanted_write",),
        "omitted": ("write_skipped",),
    }
    assert by_run(every, "cause", "failure_causes") == dict.fromkeys(RUNS, expected)


def test_the_facts_of_each_run(every):
    assert every.rows(
        "select run_name, source_format, domain, agent_model, user_model, "
        "agent_llm_args::varchar, num_trials, max(trial) from runs "
        "inner join simulations using (run_id) group by all order by 1",
        runs=["areal", "chat", "nemo", "zstd"],
    ) == [
        ("areal", "areal", "retail", None, None, None, None, None),
        ("chat", "chat", "retail", "m", None, None, None, 0),
        ("nemo", "nemo_gym", "retail", "m", None, '{"temperature":0.5}', None, 0),
        ("zstd", "inspect", "retail", "m", "u", '{"temperature":0.5}', 2, 0),
    ]
    tokens = "select distinct prompt_tokens from messages where role = 'assistant'"
    assert every.one(tokens, runs=["zstd"]) == 25
    assert every.one("select policy from run_policies", runs=["zstd"]) == "Be good."


def test_no_credential_is_stored(every):
    assert SECRET not in str(every.every_row())


def test_nemo_gym_makes_a_run_of_each_domain(lab):
    lines = [nemo_gym(*RIGHT), nemo_gym(*RIGHT, "airline"), nemo_gym(*WRONG)]
    path = save_lines(lines[:2], lab.folder / "gym.jsonl")
    lab.ingest(path, experiment="e")
    report = lab.ingest(save_lines(lines, path))
    assert sorted(each.status for each in report.runs) == ["replaced", "unchanged"]
    assert lab.rows("select domain, simulations, experiment from runs order by 1") == [
        ("airline", 1, "e"),
        ("retail", 2, "e"),
    ]


def test_real_nemo_gym_rollouts(lab, corpus):
    assert len(lab.ingest(corpus / "harnesses/nemo_gym.jsonl").runs) == 3
    assert lab.scores("count(*), count(unscored_reason), count(trial)") == (5, 0, 5)


def test_an_areal_folder_grows_by_an_episode_that_crashed(lab):
    save(areal(*RIGHT), lab.folder / "step/a.json")
    lab.ingest(lab.folder)
    save({**areal(*WRONG), "error": f"Bad key {SECRET}"}, lab.folder / "step/b.json")
    assert [each.status for each in lab.ingest(lab.folder).runs] == ["replaced"]
    assert lab.rows("select task_id, unscored_reason from simulation_scores order by 1") == [
        ("right", None),
        ("wrong", "infrastructure_error"),
    ]
    assert SECRET not in str(lab.every_row())


def test_the_chat_log_in_the_docs(lab):
    page = (ROOT / "docs/formats.md").read_text(encoding="utf-8")
    lab.load(json.loads(page.partition("```json")[2].partition("```")[0]))
    assert lab.scores("aligned, misaligned, omitted") == (0, 1, 1)


def test_a_chat_log_needs_only_messages_and_gold(lab):
    older = [
        {"role": "developer", "content": "Be good."},
        {"role": "assistant", "function_call": {"name": WRITE, "arguments": '{"order_id": "1"}'}},
        {"role": "function", "content": "Not now", "error": True},
    ]
    logs = [{"messages": older, "gold": due, "reward": False} for due in ([gold()], [], None)]
    lab.load(logs)
    scores = "select aligned, misaligned, unscored_reason from simulation_scores order by all"
    assert lab.rows(scores) == [(0, 1, None), (1, 0, None), (None, None, "no_gold")]
    assert lab.scores("sum(writes)", rule="effective") == 0


def test_how_inspect_samples_end_and_why_they_failed(lab):
    def sample(name, *steps, explanation=None, **fields):
        said = simulation(*steps, task=name)
        criteria = {
            "communicate_info": ["10", "100"],
            "env_assertions": [{"func_name": "is_on", "arguments": {"line": n}} for n in (1, 2)],
        }
        made = inspect_sample(
            said, [gold()], explanation=explanation, prefix="banking_", **criteria
        )
        return made | fields

    done = (call(), *ENDING)
    unsaid = "The agent did not communicate the following required info: 100."
    unmet = "Environment assertion failed for is_on with arguments {'line': 2}. Expected True"
    samples = [
        sample("unsaid", *done, explanation=unsaid),
        sample("unmet", *done, explanation=unmet),
        sample("out of turns", call(), say("assistant", "And?")),
        sample("out of tokens", call(), limit={"type": "token"}),
        sample("crashed", error={"message": SECRET}, scores=None),
        sample("provider down"),
        sample("lost turn", call(), STOP),
    ]
    samples[-2]["events"].insert(1, {"event": "model", "error": SECRET})
    del samples[-1]["store"]["StoredAgentState:RetailAgent:trajectory"][1:3]
    lab.load(inspect_log(samples, "inspect_evals/tau2_banking"))

    assert SECRET not in str(lab.every_row())
    assert lab.one("select domain from runs") == "banking_knowledge"
    assert lab.rows(
        "select s.task_id, s.termination_reason, s.is_db_match, aligned from simulations as s "
        "inner join simulation_scores using (simulation_key) order by simulation_key"
    ) == [
        ("unsaid", "user_stop", True, 1),
        ("unmet", "user_stop", None, 1),
        ("out of turns", "max_steps", None, 1),
        ("out of tokens", "token_limit", None, 1),
        ("crashed", "infrastructure_error", None, None),
        ("provider down", "infrastructure_error", None, None),
        ("lost turn", "user_stop", None, 1),
    ]
    assert lab.rows("select kind, subject, is_met from outcome_checks order by all") == [
        ("COMMUNICATE", "10", True),
        ("COMMUNICATE", "100", False),
        ("ENV_ASSERTION", 'is_on({"line":2})', False),
    ]
    assert (
        lab.one("select cause from failure_causes where task_id = 'unsaid'") == "not_communicated"
    )


def test_an_inspect_log_is_one_run_in_either_form(lab):
    by_user = simulation(say("assistant", "Try it"), call(by="user"), STOP, trial=1)
    log = inspect_log([inspect_sample(*RIGHT), inspect_sample(by_user, [gold(by="user")])])
    lab.load(log)
    assert lab.ingest(save_eval(log, lab.folder / "log.eval")).runs[0].status == "copy"
    assert lab.scores("sum(aligned), sum(trial)") == (1, 1)
    assert lab.scores("sum(aligned)", actor="both") == 2


def without(record, key):
    return {name: value for name, value in record.items() if name != key}


def chat_with(message):
    return {"messages": [message], "gold": []}


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        (without(chat(*RIGHT), "gold"), "to be a chat log it lacks `gold`"),
        (without(chat(*RIGHT), "messages"), "to be a chat log it lacks `messages`"),
        (without(nemo_gym(*RIGHT), "config"), "NeMo Gym rollout it lacks `config.domain`"),
        (without(nemo_gym(*RIGHT), "result"), "NeMo Gym rollout it lacks `result.messages`"),
        ({**without(areal(*RIGHT), "reward_info"), "task": {}}, "`task.evaluation_criteria`"),
        (inspect_log([{"id": 1, "epoch": 1}]), "lack `metadata.task.evaluation_criteria`"),
        (inspect_log([], "inspect_evals/gsm8k"), "gsm8k, which is not a tau2 task"),
        ({**chat(*RIGHT), "gold": [{"name": WRITE}]}, "`arguments`"),
        (chat_with({"role": "ai", "content": ""}), "message 1 has the role `ai`"),
        (chat_with({"role": "assistant", "content": [{"type": "tool_use"}]}), "`tool_use`"),
    ],
)
def test_a_file_that_nearly_fits_is_told_what_it_lacks(lab, document, cause):
    with pytest.raises(InputError) as raised:
        lab.load(document)
    assert cause in raised.value.cause


def test_a_bad_archive(lab, monkeypatch):
    log = inspect_log([inspect_sample(*RIGHT)])
    path = save_eval(log, lab.folder / "log.eval")
    whole = path.read_bytes()
    headless = save_eval(log, path, header="other.json").read_bytes()
    for content, cause in (
        (whole[:-30], "cut short or damaged"),
        (whole[:200] + b"????" + whole[204:], "cut short or damaged"),
        (b"some text", "is a ZIP archive"),
        (headless, r"lacks `header\.json`"),
    ):
        path.write_bytes(content)
        with pytest.raises(InputError, match=cause):
            lab.ingest(path)
    with pytest.raises(InputError, match=r"samples/right_epoch_x\.json: expected `int"):
        lab.ingest(save_eval(inspect_log([{"id": "right", "epoch": "x"}]), path))
    monkeypatch.setattr(limits, "MAX_VALUE_BYTES", 1000)
    with pytest.raises(InputError, match="past the limit"):
        lab.ingest(save_eval(log, path))
    monkeypatch.setattr(limits, "GZIP_RATIO_FLOOR_BYTES", 0)
    with pytest.raises(InputError, match="1000 times its size"):
        lab.ingest(save_eval({**log, "padding": " " * 10**7}, path))
