-- One row per tool that the user has typed. It wins over checks and the catalogue.
create table if not exists tool_overrides (
    tool varchar primary key,
    tool_type varchar not null check (tool_type in ('read', 'write', 'think', 'generic'))
);
