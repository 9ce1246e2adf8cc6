-- An aggregate over rows of value_origins: the kind of mistake that those values amount to.
-- Rows with no origin are passed over.
create or replace macro mistake_of(side, origin) as
case
    when bool_or(side = 'due' and origin = 'not_found') then 'never_saw_it'
    when bool_and(origin = 'computed') then 'miscalculated'
    when count(origin) > 0 then 'picked_wrong'
end;
