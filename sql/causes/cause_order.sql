-- One row per cause of failure, in the order in which they are tried.
--
-- cause: Why a simulation failed, such as wrong_arguments or handed_off.
-- place: Place in that order, from 1.
create or replace view cause_order as
with listed_causes as (
    select [
        'infrastructure_error', 'unscored', 'call_never_ran', 'cut_short', 'order_only',
        'wrong_arguments', 'unwanted_write', 'attempts_rejected', 'handed_off', 'user_left',
        'write_skipped', 'user_step_missed', 'action_missed', 'not_communicated',
        'assertion_failed', 'unexplained'
    ] as causes
)

select
    unnest(causes) as cause,
    generate_subscripts(causes, 1) as place
from listed_causes;
