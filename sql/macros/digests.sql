-- An argument map with each value replaced by a digest of its name and text.
create or replace macro digests(args) as
map_from_entries(list_transform(
    map_entries(args),
    lambda e: (e.key, text_digest(e.key || ':' || coalesce(e.value::varchar, 'null')))
));
