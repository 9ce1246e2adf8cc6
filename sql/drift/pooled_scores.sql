-- One row per simulation that its group counts: simulation_scores less the earlier copies. Take
-- averages over this, so that a run and its regraded copy are not twice the evidence.
create or replace view pooled_scores as
select * from simulation_scores
where not is_earlier_copy;
