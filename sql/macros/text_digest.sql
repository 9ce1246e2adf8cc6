-- A 64-bit digest of a value's text. DuckDB's own hash() is sound for numbers, but not for text: it
-- is equal for about one in 256 pairs of texts that differ only in every eighth byte.
create or replace macro text_digest(value) as hash(md5_number(value::varchar));
