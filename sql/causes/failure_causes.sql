-- One row per failed simulation, with its cause: the first of its signs. Causes always use the
-- effective rule. Mending a cause need not be enough to pass the task.
--
-- message_index: The turning point: the message at which it went wrong. Null if there is none.
create or replace view failure_causes as
select * exclude (precedence) from failure_signs
where precedence = 1;
