-- A struct that describes one sign of failure, or null if the sign does not apply.
create or replace macro cause_sign(cause, applies, detail, turning_point) as
case
    when applies
        then {
            'cause': cause, 'detail': detail::varchar, 'message_index': turning_point::integer
        }
end;
