-- Whether the gd_exclude_tasks setting names a task, by its id or as domain:id.
create or replace macro is_excluded_task(task_domain, task) as
getvariable('gd_exclude_tasks') is not null
and list_has_any(getvariable('gd_exclude_tasks')::varchar[], [task, task_domain || ':' || task]);
