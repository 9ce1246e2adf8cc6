-- Whether two JSON texts hold values of different types, or the same but for quotes.
create or replace macro is_other_type(a, b) as
-- A value's first character gives its type. All that start a number or a truth value count as one.
regexp_extract(a, '^["\[{n]') != regexp_extract(b, '^["\[{n]')
or replace(a, '"', '') = replace(b, '"', '');
