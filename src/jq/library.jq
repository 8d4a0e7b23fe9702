# What jq has and jaq lacks, or answers otherwise. This is read as jaq, and `__` names are not for users.

def __name: if isstring | not then error("Object keys must be strings, and \(type) (\(tojson)) is not") end;
def __slice($start; $end):
  if . != null then .[($start | if isnumber then floor end):($end | if isnumber then ceil end)] end;

def getpath($path): reduce $path[] as $key (.; .[__key($key)]);
def first: .[__key(0)];
def last: .[__key(-1)];
def nth($index): .[__key($index)];
def del(f): delpaths([path(f)]);
def pick(f): . as $whole | reduce path(f) as $path (null; setpath($path; $whole | getpath($path)));
def map_values(f): __update(path(.[]); f);
def walk(f): def inward: if isobject then map_values(inward) elif isarray then map(inward) end | f; inward;
def leaf_paths: paths(scalars);
def from_entries: reduce .[] as $entry ({}; . + {
  ($entry | .key // .k // .name // .Name // .K // .Key | tostring):
  ($entry | if has("value") then .value elif has("v") then .v elif has("Value") then .Value else .V end)});
def with_entries(f): to_entries | map(f) | from_entries;
def flatten($depth):
  if $depth < 0 then error("flatten depth must not be negative")
  else [.[] | if isarray and $depth > 0 then flatten($depth - 1)[] end] end;
def flatten: flatten(infinite);
def reverse: if isstring then explode | reverse | implode else [.[length - 1 - range(length)]] end;
def toarray: if isarray | not then [.] end;
def IN(values): any(values == .; .);
def IN(source; values): any(source == values; .);
def INDEX(rows; key): reduce rows as $row ({}; . + {($row | key | tostring): $row});
def INDEX(key): INDEX(.[]; key);
def JOIN($index; rows; key; join): rows | [., $index[key]] | join;
def JOIN($index; rows; key): JOIN($index; rows; key; .);
def JOIN($index; key): [JOIN($index; .[]; key)];
def windows($from; $to; $step): [range($from; $to + 1; $step) | {start: ., end: ([. + $step - 1, $to] | min)}];

def tostream:
  def at($path):
    if (isarray or isobject) and length > 0
    then (key_values[] as [$key, $value] | $value | at($path + [$key])), [$path + keys_unsorted[-1:]]
    else [$path, .] end;
  at([]);
def fromstream(events):
  foreach events as $event ({};
    if .is_whole then {} end
    | if ($event | length) == 2
      then {value: (.value | setpath($event[0]; $event[1])), is_whole: ($event[0] == [])}
      else . + {is_whole: (($event[0] | length) == 1)} end;
    select(.is_whole).value);
def truncate_stream(events): . as $depth | null | events | select(.[0] | length > $depth) | [.[0][$depth:]] + .[1:];

def __cell: if . == null then "" elif isarray or isobject then error("\(type) (\(tojson)) is not valid here") else tostring end;
def __replace($old; $new): if . != "" then . / $old | .[0] + (.[1:] | map($new + .) | add // "") end;
def join($glue): reduce (.[] | __cell) as $cell (null; if . then . + $glue + $cell else $cell end) // "";
def ltrimstr($start): if isstring and ($start | isstring) and startswith($start) then .[$start | length:] end;
def rtrimstr($end): if isstring and ($end | isstring) and $end != "" and endswith($end) then .[:-($end | length)] end;
def trimstr($edge): ltrimstr($edge) | rtrimstr($edge);
def todate: floor | todateiso8601;
def todateiso8601: todate;

def @text: tostring;
def @csv: map(if isstring then "\"" + __replace("\""; "\"\"") + "\"" end) | join(",");
def @tsv: map(if isstring then
  __replace("\\"; "\\\\") | __replace("\t"; "\\t") | __replace("\n"; "\\n") | __replace("\r"; "\\r") end) | join("\t");
def @sh: toarray | map(if isstring then "'\(escape_sh)'" elif . == null then "null" end) | join(" ");
def @html: tostring | escape_html | __replace("&apos;"; "&#39;");
def @base64d: tostring | . + ["", "", "==", "="][length % 4] | decode_base64;

def __matches($pattern; $flags): __pieces($pattern; $flags)[] | objects;
def __named: reduce (.captures[] | select(.name)) as $group ({}; . + {($group.name): $group.string});
def match($pattern; $flags): __matches($pattern; $flags);
def test($pattern; $flags): __pieces($pattern; $flags) | length > 1;
def capture($pattern; $flags): __matches($pattern; $flags) | __named;
def match($given): ($given | toarray) as [$pattern, $flags] | match($pattern; $flags);
def test($given): ($given | toarray) as [$pattern, $flags] | test($pattern; $flags);
def capture($given): ($given | toarray) as [$pattern, $flags] | capture($pattern; $flags);
def scan($pattern; $flags): __matches($pattern; "g" + $flags) | if .captures == [] then .string else [.captures[].string] end;
def scan($pattern): scan($pattern; null);
def splits($pattern; $flags): __pieces($pattern; "g" + $flags)[] | strings;
def splits($pattern): splits($pattern; null);
def split($pattern; $flags): [splits($pattern; $flags)];
def sub($pattern; new; $flags):
  [__pieces($pattern; $flags)[] | if isobject then [__named | new] end]
  | range(map(arrays | length) | max // 1) as $turn | map(if isarray then .[$turn] end) | add;
def sub($pattern; new): sub($pattern; new; null);
def gsub($pattern; new; $flags): sub($pattern; new; "g" + $flags);
def gsub($pattern; new): sub($pattern; new; "g");
