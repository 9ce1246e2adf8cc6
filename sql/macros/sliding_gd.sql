-- Adds a, m, n and gd to a relation with the columns series, step, aligned, misaligned and weight.
create or replace macro sliding_gd(steps) as table
    with windows as (
        select
            *,
            (sum(aligned) over recent)::bigint as a,
            (sum(misaligned) over recent)::bigint as m,
            (sum(weight) over recent)::bigint as n
        from query_table(steps)
        window recent as (
            partition by series
            order by step
            rows between (gd_window() - 1) preceding and current row -- noqa: PRS
        )
    ),

    -- This is 0.5 - 0.5 * (a - m) / n in one division, so that equal fractions give equal floats.
    unfilled as (
        select
            *,
            ratio(n - a + m, 2 * n) as gd
        from windows
    )

    select
        * exclude (gd),
        -- Only a window of turns can be empty, so the other bases skip this second pass.
        case
            when gd_basis() = 'turns'
                then last_value(gd ignore nulls) over (partition by series order by step)
            else gd
        end as gd
    from unfilled;
