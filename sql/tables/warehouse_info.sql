-- One row, which marks the file as a gd-sql warehouse.
--
-- format_version: Version of the table layout.
-- gd_sql_version: The gd-sql release that installed the views.
-- definitions_hash: Hash of the SQL files that were installed.
-- installed_names: The tables, views and macros that belong to gd-sql. All others are the user's.
create table if not exists warehouse_info (
    format_version integer not null,
    gd_sql_version varchar not null,
    definitions_hash varchar not null,
    installed_names varchar[] not null
);
