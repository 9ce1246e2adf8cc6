-- One row per group, domain, outcome and cause whose simulations omit a gold write.
--
-- cause: Why the simulations failed. Null for those that did not.
-- share: The share of the group's omissions in the domain.
create or replace view omissions_by_cause as
select
    scores.group_name,
    scores.domain,
    scores.outcome,
    first_signs.cause,
    count(*) as simulations,
    sum(scores.omitted)::bigint as omitted,
    sum(scores.never_attempted)::bigint as never_attempted,
    sum(scores.omitted) / sum(sum(scores.omitted)) over (
        partition by scores.group_name, scores.domain
    ) as share
from pooled_scores as scores
left join first_signs using (simulation_key)
where scores.omitted > 0
group by scores.group_name, scores.domain, scores.outcome, first_signs.cause;
