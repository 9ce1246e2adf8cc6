-- An argument map with each value replaced by a 64-bit hash of its name and text.
create or replace macro digests(args) as
map_from_entries(list_transform(
    map_entries(args), lambda e: (e.key, hash(e.key || ':' || coalesce(e.value::varchar, 'null')))
));
