-- How many elements of the longer of two sets the other lacks.
create or replace macro unshared(a, b) as greatest(len(a), len(b)) - len(list_intersect(a, b));
