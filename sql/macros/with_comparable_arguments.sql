-- Adds to a relation of calls or gold the map of arguments that the current rule compares.
create or replace macro with_comparable_arguments(actions) as table
    with parsed as (
        select
            *,
            argument_map(coalesce(
                canonical_inner_arguments, inner_arguments, canonical_arguments, arguments
            )) as parsed_map
        from query_table(actions)
    ),

    cut as (
        select
            parsed.*,
            tool_equivalences.sorted_with,
            case
                when tool_equivalences.tool is null then parsed.parsed_map
                else cut_to_fields(parsed.parsed_map, tool_equivalences.kept_fields)
            end as cut_map
        from parsed
        left join tool_equivalences on parsed.tool = tool_equivalences.tool
    )

    select
        * exclude (parsed_map, cut_map, sorted_with),
        case when sorted_with is null then cut_map else sort_lists(cut_map, sorted_with) end
            as compared
    from cut;
