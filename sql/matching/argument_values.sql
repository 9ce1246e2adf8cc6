-- Internal. One row per argument of each distinct way in which a write is written.
--
-- value: The value as JSON. One of over 50,000 bytes is cut, since every diff against it holds a
--   copy.
-- exact_elements: For a list, a digest of its elements in any order.
-- effective_elements: The same, after the effective rule has dropped the fields that it ignores.
create or replace view argument_values as
with spellings as (
    select
        written_key,
        any_value(form_key) as form_key,
        any_value(arguments) as arguments,
        any_value(nullif(name, tool)) as dispatcher
    from write_actions
    group by written_key
),

entries as (
    select
        written_key,
        form_key,
        unnest(map_entries(argument_map(arguments)), recursive := true) -- noqa: AL03
    from spellings
),

-- One row per argument, so that the join below does not copy a form's whole map to each argument.
list_digests as (
    select
        form_key,
        unnest(map_keys(whole_map)) as key,
        unnest(list_transform(map_values(whole_map), lambda v: elements_digest(v)))
            as exact_elements,
        unnest(list_transform(map_keys(whole_map), lambda k: elements_digest(unsorted_map[k])))
            as effective_elements
    from argument_forms
)

select
    entries.written_key,
    entries.key as argument,
    case
        when strlen(entries.value) > 50000
            then to_json(left(entries.value, 1000) || '... (cut, ' || md5(entries.value) || ')')
        else coalesce(entries.value, 'null')
    end::varchar as value,
    list_digests.exact_elements,
    list_digests.effective_elements
from entries
inner join list_digests using (form_key, key)
union all
select
    written_key,
    '(dispatcher)' as argument,
    to_json(dispatcher)::varchar as value,
    null as exact_elements,
    null as effective_elements
from spellings
where dispatcher is not null;
