-- Whether a text holds a word or phrase whole, with no letter, digit or underscore next to it.
create or replace macro holds_word(whole_text, word) as
-- The word is replaced by a marker character, so the pattern is constant and is compiled once.
case
    when word != '' and contains(whole_text, word)
        then regexp_matches(replace(whole_text, word, chr(1)), '(^|[^\w\x01])\x01([^\w\x01]|$)')
    else false
end;
