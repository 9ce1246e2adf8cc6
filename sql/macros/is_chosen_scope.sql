-- Whether a row of a scoped view is that of the gd_rule and gd_actor settings.
create or replace macro is_chosen_scope(rule, actor) as rule = gd_rule() and actor = gd_actor();
