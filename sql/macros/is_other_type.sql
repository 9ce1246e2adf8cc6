-- Whether two JSON texts hold values of different types, or differ only in quotes, as ["1"] and [1]
-- do.
create or replace macro is_other_type(a, b) as
-- A value's first character gives its type. Numbers and booleans count as one type.
regexp_extract(a, '^["\[{n]') != regexp_extract(b, '^["\[{n]')
or replace(a, '"', '') = replace(b, '"', '');
