-- One row per group, domain and turn that has a counted write: how often writes go wrong there.
create or replace view errors_by_turn as
select
    group_name,
    domain,
    turn,
    count(*) as writes,
    count(*) filter (where is_misaligned) as misaligned,
    misaligned / writes as write_error_rate
from write_dynamics
where not is_earlier_copy
group by group_name, domain, turn;
