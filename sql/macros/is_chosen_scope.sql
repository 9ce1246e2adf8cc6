-- Whether a row of a scoped_* view has the rule and actor that gd_rule and gd_actor choose.
create or replace macro is_chosen_scope(rule, actor) as rule = gd_rule() and actor = gd_actor();
