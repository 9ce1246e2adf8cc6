-- A JSON object as a map from each key to the JSON text of its value.
create or replace macro argument_map(arguments) as arguments::map (varchar, json);
