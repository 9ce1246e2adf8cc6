-- A single JSON value spelled as canonical arguments spell it: true as 1, and 33.0 as 33.
create or replace macro comparable_scalar(json_text) as
case json_text
    when 'true' then '1'
    when 'false' then '0'
    else regexp_replace(json_text, '^(-?\d+)\.0$', '\1')
end;
