-- The number of tasks with a reward that a group needs for a place on the leaderboard.
create or replace macro fewest_ranked_tasks() as 10;
