-- True, or an error that lists the valid values of the setting that is wrong.
create or replace macro gd_settings_are_valid() as
case
    when gd_rule() not in ('exact', 'effective')
        then error('gd_rule must be one of: exact, effective')
    when gd_basis() not in ('writes', 'calls', 'turns')
        then error('gd_basis must be one of: writes, calls, turns')
    when gd_actor() not in ('agent', 'both')
        then error('gd_actor must be one of: agent, both')
    when gd_by() not in ('experiment', 'run', 'model', 'domain')
        then error('gd_by must be one of: experiment, run, model, domain')
    else gd_window() > 0
end;
