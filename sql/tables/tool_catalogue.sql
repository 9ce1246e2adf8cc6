-- One row per tool of tau2-bench v0.1.0 to v1.0.1. An upgrade of gd-sql rewrites this table.
--
-- tool_type: read, write, think or generic.
-- domains: The domains that have the tool, separated by spaces.
create table if not exists tool_catalogue (
    tool varchar not null,
    tool_type varchar not null,
    domains varchar
);
