-- An argument map with some of its lists sorted. sorted_with maps an argument to two list
-- arguments, whose elements are zipped into its sort keys, so that paired lists move together. A
-- list that is sorted alone names itself twice. Lists of unequal length are left as they are.
create or replace macro sort_lists(args, sorted_with) as
case
    when sorted_with is null then args
    else map_from_entries(list_transform(map_entries(args), lambda e: (
        e.key,
        case
            when
                starts_with(args[sorted_with[e.key][1]], '[')
                and starts_with(args[sorted_with[e.key][2]], '[')
                and json_array_length(args[sorted_with[e.key][1]])
                = json_array_length(args[sorted_with[e.key][2]])
                then to_json(list_select(e.value::json[], list_grade_up(list_zip(
                    args[sorted_with[e.key][1]]::json[],
                    args[sorted_with[e.key][2]]::json[]
                ))))
            else e.value
        end
    )))
end;
