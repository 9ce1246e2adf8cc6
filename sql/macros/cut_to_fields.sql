-- An argument map in which the objects of the named lists keep only the named fields.
create or replace macro cut_to_fields(arguments, kept_fields) as
map_from_entries(list_transform(map_entries(arguments), lambda entry: (
    entry.key,
    case
        when kept_fields[entry.key] is not null and starts_with(entry.value, '[')
            then to_json(list_transform(entry.value::json[], lambda element: (
                case
                    when starts_with(element, '{')
                        then to_json(map_from_entries(list_filter(
                            map_entries(argument_map(element)),
                            lambda field: list_contains(kept_fields[entry.key], field.key)
                        )))
                    else element
                end
            )))
        else entry.value
    end
)));
