-- One row per word or marker that the causes look for. They are English, and match in any case.
--
-- purpose: call_as_text, hang_up, user_agrees (as whole words) or agent_asks.
-- role: Whose messages are searched.
-- marker: The text to look for.
create or replace view cause_markers as
select * from (
    values
        ('call_as_text', 'assistant', '<tool_call>'),
        ('call_as_text', 'assistant', '<function='),
        ('call_as_text', 'assistant', '[TOOL_CALLS]'),
        ('hang_up', 'user', '###STOP###'),
        ('user_agrees', 'user', 'yes'),
        ('user_agrees', 'user', 'I confirm'),
        ('user_agrees', 'user', 'go ahead'),
        ('user_agrees', 'user', 'please proceed'),
        ('agent_asks', 'assistant', 'confirm'),
        ('agent_asks', 'assistant', 'proceed')
) as markers (purpose, role, marker);
