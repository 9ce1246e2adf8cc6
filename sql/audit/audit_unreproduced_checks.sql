-- One row per official check whose verdict the transcript does not give.
--
-- detail: What is wrong, in words.
create or replace view audit_unreproduced_checks as
select
    run_id,
    simulation_id,
    'gold action ' || gold_index || ', ' || name || ': official ' || official_match
    || ', recomputed ' || recomputed_match as detail
from check_parity
where not is_reproduced;
