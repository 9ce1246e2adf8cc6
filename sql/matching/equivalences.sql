-- One row per equivalence of the effective rule.
--
-- origin: built_in or user.
create or replace view equivalences as
select
    tool,
    argument,
    kind,
    names,
    'built_in' as origin,
    applies_to
from built_in_equivalences
anti join user_equivalences using (tool, argument, kind)
union all
select
    tool,
    argument,
    kind,
    names,
    'user' as origin,
    'all' as applies_to
from user_equivalences;
