-- The rows of `members`, with each conversation kept once in each pool. `members` names a relation
-- with the columns pool and simulation_key. A pool is any set of rows that are counted together.
create or replace macro counted_once(members) as table
    select everyone.*
    from query_table(members) as everyone
    anti join earlier_copies_in(members) as earlier
        on
            everyone.simulation_key = earlier.simulation_key
            and everyone.pool is not distinct from earlier.pool;
