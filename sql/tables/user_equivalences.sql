-- One row per equivalence that the user has added to the effective rule.
create table if not exists user_equivalences (
    tool varchar not null,
    argument varchar not null,
    kind varchar not null
    check (kind in ('any_order', 'paired', 'only_fields', 'default', 'ignored')),
    names varchar,
    primary key (tool, argument, kind),
    check ((kind in ('any_order', 'ignored')) = (names is null))
);
