-- One row per word or marker that the causes look for. They are English, and match in any case.
--
-- purpose: call_as_text, hang_up, user_agrees (as whole words) or agent_asks.
-- marker: The text to look for.
create or replace view cause_markers as
select * from (
    values
    ('call_as_text', '<tool_call>'),
    ('call_as_text', '<function='),
    ('call_as_text', '[TOOL_CALLS]'),
    ('hang_up', '###STOP###'),
    ('user_agrees', 'yes'),
    ('user_agrees', 'I confirm'),
    ('user_agrees', 'go ahead'),
    ('user_agrees', 'please proceed'),
    ('agent_asks', 'confirm'),
    ('agent_asks', 'proceed')
) as markers (purpose, marker);
