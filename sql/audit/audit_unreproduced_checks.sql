-- One row per official action check whose verdict differs from the one recomputed from the
-- transcript.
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
