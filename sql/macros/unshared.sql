-- The number of elements of the larger of two sets that the other set lacks.
create or replace macro unshared(a, b) as greatest(len(a), len(b)) - len(list_intersect(a, b));
