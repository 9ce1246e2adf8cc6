-- The gd_window setting: H, the number of steps in a window.
create or replace macro gd_window() as
case
    when getvariable('gd_window') is null then 10
    when regexp_full_match(getvariable('gd_window')::varchar, '[1-9][0-9]{0,8}')
        then try_cast(getvariable('gd_window')::varchar as integer)
    else error('gd_window must be a whole number from 1 to 999999999')
end;
