-- Internal. One row per simulation of the whole warehouse, even while a command selects some runs.
create or replace view all_transcripts as
select
    run_id,
    transcript_hash
from simulations;
