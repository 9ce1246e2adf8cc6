-- An argument map in which the objects of the named lists keep only the named fields.
create or replace macro cut_to_fields(args, kept_fields) as
case
    when kept_fields is null then args
    else map_from_entries(list_transform(map_entries(args), lambda e: (
        e.key,
        case
            when kept_fields[e.key] is not null and starts_with(e.value, '[')
                then to_json(list_transform(e.value::json[], lambda element: (
                    case
                        when starts_with(element, '{')
                            then to_json(map_from_entries(list_filter(
                                map_entries(argument_map(element)),
                                lambda field: list_contains(kept_fields[e.key], field.key)
                            )))
                        else element
                    end
                )))
            else e.value
        end
    )))
end;
