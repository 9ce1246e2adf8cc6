-- The canonical arguments of the tool in a row of tool_calls or gold_actions.
create or replace macro comparable_text(a) as
coalesce(a.canonical_inner_arguments, a.inner_arguments, a.canonical_arguments, a.arguments);
