-- One row per group, domain and k: the chance that k trials of a task all succeed.
--
-- k: Number of trials, up to the fewest that any task has.
-- pass_k: pass^k with infrastructure errors left out, as tau2's code has it.
-- pass_k_errors_fail: pass^k with infrastructure errors as failures, as tau2's leaderboard has it.
create or replace view pass_k as
with trials as (
    select
        group_name,
        domain,
        task_key,
        coalesce(termination_reason = 'infrastructure_error', false) as is_error,
        is_success
    from included_simulations
    anti join earlier_copies using (simulation_key)
),

per_task as (
    select
        group_name,
        domain,
        count(*) filter (where is_success and not is_error) as wins,
        count(is_success) filter (where not is_error) as clean_trials,
        clean_trials + count(*) filter (where is_error) as all_trials
    from trials
    group by group_name, domain, task_key
),

-- Tasks with the same counts have the same pass^k, so each such shape is worked out once.
shapes as (
    select
        group_name,
        domain,
        wins,
        conventions.errors_fail,
        case when conventions.errors_fail then all_trials else clean_trials end as trials,
        count(*) as tasks
    from per_task
    cross join unnest([false, true]) as conventions (errors_fail)
    where trials > 0
    group by all
),

draws as (
    select
        *,
        row_number() over () as shape,
        min(trials) over (partition by group_name, domain, errors_fail) as highest_k
    from shapes
),

-- C(wins, k) / C(trials, k) as a running product, which cannot overflow.
chances as (
    select
        draws.*,
        ks.k,
        product(greatest(draws.wins - ks.k + 1, 0) / (draws.trials - ks.k + 1))
            over (partition by draws.shape order by ks.k) as chance
    from draws
    cross join unnest(generate_series(1, draws.highest_k)) as ks (k)
)

select
    group_name,
    domain,
    k,
    fsum(chance * tasks) filter (where not errors_fail)
    / sum(tasks) filter (where not errors_fail) as pass_k,
    fsum(chance * tasks) filter (where errors_fail)
    / sum(tasks) filter (where errors_fail) as pass_k_errors_fail
from chances
group by group_name, domain, k;
