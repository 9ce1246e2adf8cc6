-- Internal. One row per aligned write, with the gold write that it takes.
create or replace view write_matches as
select * exclude (rule, actor) from scoped_matches
where is_chosen_scope(rule, actor);
