-- Internal. One row per simulation that its group leaves out, because a run of the group that was
-- ingested later holds the same conversation.
create or replace view earlier_copies as
with members as (
    select
        simulation_key,
        (group_name, domain) as pool
    from included_simulations
)

select simulation_key from earlier_copies_in('members');
