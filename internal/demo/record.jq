# Turns the journal of a run into the demo's recording:
#   jq -s -f internal/demo/record.jq .omc/ralplan/RUN.jsonl > internal/demo/recording.json
reduce .[] as $entry ({turns: [], lookups: []};
  if $entry.looked then .lookups += [$entry.looked]
  elif $entry.event then
    ($entry.event | del(.checked, .unfounded) | to_entries[0]) as $reply
    | .turns += [{role: $reply.key, lookups, reply: $reply.value}]
    | .lookups = []
  else . end)
| .turns
