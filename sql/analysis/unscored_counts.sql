-- One row per group, domain and reason for leaving simulations unscored.
create or replace view unscored_counts as
select
    group_name,
    domain,
    unscored_reason,
    count(*) as simulations
from simulation_status
where unscored_reason is not null and not is_earlier_copy
group by group_name, domain, unscored_reason;
