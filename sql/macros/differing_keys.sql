-- The compared_keys on which two argument maps differ. A null value differs from an absent one.
create or replace macro differing_keys(call_map, gold_map, compared_keys) as
list_filter(
    compared_keys,
    lambda k: (
        call_map[k] is distinct from gold_map[k]
        or map_contains(call_map, k) != map_contains(gold_map, k)
    )
);
