-- One row per simulation that its group counts: simulation_scores without the rows where
-- is_earlier_copy is true. Take averages over this, so that a conversation which is in both a run
-- and its regraded copy counts once.
create or replace view pooled_scores as
select * from simulation_scores
where not is_earlier_copy;
