-- One row per tool whose type the user has set. This type wins over checks and the catalogue.
create table if not exists tool_overrides (
    tool varchar primary key,
    tool_type varchar not null check (tool_type in ('read', 'write', 'think', 'generic'))
);
