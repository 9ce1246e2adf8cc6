-- A list of names as one text: distinct, sorted and separated by commas.
create or replace macro listed(names) as
list_aggregate(list_sort(list_distinct(names)), 'string_agg', ', ');
