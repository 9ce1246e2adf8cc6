-- A digest of a JSON list that is the same in any order. Null for any other value.
create or replace macro elements_digest(json_value) as
case when starts_with(json_value, '[') then text_digest(list_sort(json_value::json[])) end;
