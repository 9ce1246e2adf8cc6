-- What format 1 did not store is null until the run is read again.
alter table runs add column retrieval_variant varchar;
alter table runs add column reader_version integer;
alter table runs add column was_shown_gold boolean;
alter table simulations add column reward_basis varchar[];
alter table simulations add column reward_breakdown json;
alter table messages add column is_preloaded boolean;
alter table tool_calls add column is_preloaded boolean;
alter table tool_calls add column is_unreadable boolean;

update runs set was_shown_gold = agent_implementation is not distinct from 'llm_agent_gt';
