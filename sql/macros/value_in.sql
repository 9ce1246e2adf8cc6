-- An argument's value in an argument map, as JSON text. Null only if the argument is absent.
create or replace macro value_in(args, argument) as
case when map_contains(args, argument) then coalesce(args[argument]::varchar, 'null') end;
