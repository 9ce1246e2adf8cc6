-- An argument map without the ignored arguments, and without those that only state their default.
create or replace macro drop_idle_arguments(args, ignored, defaults) as
case
    when ignored is null and defaults is null then args
    else map_from_entries(list_filter(map_entries(args), lambda e: (
        list_contains(ignored, e.key) is not true
        and defaults[e.key] is distinct from coalesce(e.value::varchar, 'null')
    )))
end;
