-- A quotient that is null, not NaN, when there is nothing to divide by.
create or replace macro ratio(part, whole) as part / nullif(whole, 0);
