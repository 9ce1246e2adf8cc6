-- One row per built-in equivalence of the effective rule. An upgrade of gd-sql rewrites this table.
--
-- argument: Name of an argument.
-- kind: any_order, paired or only_fields.
-- names: For paired, the other list argument. For only_fields, the fields, separated by spaces.
create table if not exists built_in_equivalences (
    tool varchar not null,
    argument varchar not null,
    kind varchar not null,
    names varchar
);
