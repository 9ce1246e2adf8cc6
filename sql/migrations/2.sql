-- What format 1 did not store is null until the run is read again. After this, the simulations are
-- hashed anew (store/rehashing.py), and the meaning of the calls is worked out again.
alter table runs add column retrieval_variant varchar;
alter table runs add column reader_version integer;
alter table runs add column was_shown_gold boolean;
alter table runs add column source_xxh128 varchar;
alter table runs alter column source_sha256 drop not null;
alter table run_sources add column folder varchar;
alter table run_sources add column encoding varchar;
alter table tasks add column preloaded_messages integer;
alter table simulations add column reward_basis varchar[];
alter table simulations add column reward_breakdown json;
alter table simulations add column preloaded_messages integer;
alter table simulations add column grading_hash bigint;
alter table messages add column is_preloaded boolean;
alter table messages add column call_id varchar;
alter table messages add column requestor varchar;
alter table tool_calls add column is_preloaded boolean;
alter table tool_calls add column is_unreadable boolean;

update runs set was_shown_gold = agent_implementation is not distinct from 'llm_agent_gt';

update messages set requestor = tool_calls.requestor
from tool_calls
where
    messages.simulation_key = tool_calls.simulation_key
    and messages.message_index = tool_calls.result_index;

-- The install that follows creates this table again and fills it.
drop table built_in_equivalences;

-- DuckDB cannot alter a check constraint, and format 2 allows two more kinds, so rebuild the table.
create temp table former_equivalences as select * from user_equivalences;
drop table user_equivalences;
create table user_equivalences (
    tool varchar not null,
    argument varchar not null,
    kind varchar not null
    check (kind in ('any_order', 'paired', 'only_fields', 'default', 'ignored')),
    names varchar,
    primary key (tool, argument, kind),
    check ((kind in ('any_order', 'ignored')) = (names is null))
);
insert into user_equivalences select * from former_equivalences;
drop table former_equivalences;
