import { regex } from "../../text/regex.js";

// The validators of Go, .NET and Java word their complaints unlike any others. These rewrites turn each into a
// plain clause of the form "field: what is wrong", which the general grammar can read.

/** Matches the place in Go's `validating /properties/edits/items/properties/line: `. */
const GO_PLACE = /validating (?:root|\/\S*): /;

export const BINDER_REWRITES: [RegExp, string][] = [
  // Go's official SDK names every enclosing schema in turn. Only the last one matters.
  [regex()`^.*?(?:${GO_PLACE})*(${GO_PLACE})`, "$1"],
  [/(?<=^validating \S*)\/items(?=[/:])/g, "/0"],
  [/(?<=^validating \S*)\/properties(?=\/)/g, ""],
  [/^validating (?:root: |(\S+: ))/, "$1"],
  // In `type: red has type "string", want "array"`, the wanted type comes last.
  [/\btype: .* has type "(\w+)", want (?:one of )?"([\w, ]+)"/s, "expected $2, got $1"],
  [/(?<=expected \w+), (?!got )/, " or "],
  [/\benum: .* does not equal any of: \[(.*)\]/s, "must be one of $1"],
  [/\b(?:required: (?=missing )|(?<=properties):? (?=\["))/g, " "],
  [/(?<=properties \[".*") (?=")/g, ", "],
  [
    /\b(?:exclusiveM|m)(?:in|ax)imum: \S+ is ((?:less|greater) than(?: or equal to)?) (-?\d+(?:\.\d*[1-9])?)\S*/,
    "must not be $1 $2",
  ],

  // .NET
  [/(?<=converted to )(?:System\.Collections\.\S+|\S+\[\]\.)/, "array."],
  [
    /^.*JSON value could not be converted to (?:System\.)?(?:Nullable`1\[System\.)?([\w.]+?)\W* Path: (\S+).*/s,
    "$2: must be of type $1",
  ],
  [/^.*was missing required properties,? including(?: the following)?: (.*?)\.?$/s, "missing required properties: $1"],
  [/^.*JSON property ('[^']+') could not be mapped to any.*/s, "unknown property $1"],

  // Jackson gives the path last, as in
  // `(through reference chain: a.Input["edits"]->java.util.ArrayList[0]->a.Edit["line"])`.
  [/^([^\n]*?)(?:\n at \[Source[^\n]*?)? \(through reference chain: (.*)\)$/s, "$2: $1"],
  [/(?<=^|\]->|\])(?:->)?[\w.$]+(?=\[(?:"[\w$-]+"|\d+)\](?:->|: (?:Cannot|Unrecognized|Missing)))/g, ""],
  [/Cannot construct instance of (`\S+`).* (from \w+ value).*/, "Cannot deserialize value of type $1 $2"],
  [/`java\.util\.\w*(?:List|Set)\b[^`]*`/, "`array`"],
  [/Cannot deserialize .* not one of the values accepted for Enum class: \[(.*?)\].*/, "must be one of $1"],
  [
    /Cannot deserialize (?:value|instance) of (?:type )?`(?:\w+\.)*(\w+)[^`]*` (?:from|out of) (?:START_)?(\w+).*/,
    "must be of type $1, got $2",
  ],
];

/** Every message that the rewrites are for has one of these. */
export const FROM_A_BINDER =
  /validating (?:root|\/)|JSON (?:value|property|deserialization)|Cannot (?:deserialize|construct)|reference chain/;
