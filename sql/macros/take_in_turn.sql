-- Greedy assignment. Goes through the lists in order, and gives each its first candidate that no
-- earlier list took, or 0 if none is left. Returns one choice per list.
create or replace macro take_in_turn(candidate_lists) as
list_reduce( -- noqa: PRS
    candidate_lists,
    lambda taken, candidates: list_append(
        taken,
        coalesce(
            list_filter(candidates[1:len(taken) + 1], lambda c: not list_contains(taken, c))[1], 0
        )
    ),
    []::integer[]
);
