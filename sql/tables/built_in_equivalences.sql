-- One row per built-in equivalence of the effective rule. An upgrade of gd-sql rewrites this table.
--
-- argument: Name of an argument.
-- kind: any_order, paired, only_fields, default or ignored.
-- names: For paired, the other list argument. For only_fields, the fields, separated by spaces.
--   For default, the value: JSON, or else plain text.
-- applies_to: tau1 for tau-bench v1 runs only, tau2 for all other runs, or all.
create table if not exists built_in_equivalences (
    tool varchar not null,
    argument varchar not null,
    kind varchar not null,
    names varchar,
    applies_to varchar not null
);
