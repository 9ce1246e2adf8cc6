-- A sign of failure if it applies, and otherwise null.
create or replace macro cause_sign(cause, applies, detail, turning_point) as
case
    when applies
        then {
            'cause': cause, 'detail': detail::varchar, 'message_index': turning_point::integer
        }
end;
