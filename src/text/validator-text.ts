import { keepBothEnds } from "./excerpt.js";
import { regex } from "./regex.js";

// Tells from a failure's message whether a validator rejected the arguments, for logs that do not say.

/**
 * A validator rejected the tool's own output, which is the server's fault. Python's SDK names that model
 * `<tool>Output`.
 */
const INVALID_OUTPUT =
  /Output validation error|Invalid structured content|Structured content does not match|validation errors? for \w*Output\b|validating tool output/;

/** The words with which SDKs and frameworks introduce a validator's message. */
const MARKER = regex()`
  \d validation errors?\b|Input validation error|[Ii]nvalid arguments|did not match expected schema|is a required property
  |must have required property|missing field|ToolInvocationError\(|validating \\?"arguments|tool input could not be parsed as JSON`;

/** Together, these two match a list of issues from zod or Pydantic, however often it has been escaped. */
const ISSUE_PATH = /["'](path|loc)\\*["']: ?[[(]/;
const ISSUE_KIND = /["'](code|msg)\\*["']:/;

/**
 * What the argument binders of .NET and of Java's Jackson say, such as
 * `The JSON value could not be converted to System.Int32`.
 */
const BINDER = regex()`
  missing a value for the required parameter|JSON value could not be converted to|was missing required properties
  |could not be mapped to any \.NET member|Cannot (?:deserialize|construct) (?:value|instance) of|Missing required creator property`;

/**
 * Wording that other validators use and little else does, such as `missing required argument` or
 * `limit must be at most 100`.
 */
const WORDING = regex("im")`
  InputValidationError|invalid (params|parameters|input|type|option|enum value|key|length)(:|\.|$)
  |missing (\d+ )?required (\w+ )?(argument|param|field|propert|key)|unexpected keyword argument
  |(unknown|unrecognized|unexpected|unspecified) (field|argument|param|propert|key\b|keys)
  |(invalid|wrong) (type|value) for (field|argument|param)|is a required field|field (is )?required
  |^\W{0,4}(error: )?["'][\w.[\]]+["'] (is required|is not allowed|must )
  |^\W{0,4}(error: )?[\w.[\]/]+ must be (an? |at (most|least) |one of|less than|greater than|[<>]|removed|equal to)
  |^\W{0,4}["'][\w.[\]]+["']: Required|^(data|params)\S* must |is not of type '|is not one of \[|cannot unmarshal \w+ into Go|^/[\w/]+: Expected\s
  |expected \w+,? (but )?(got|received) |[Aa]dditional properties|unknown variant
  |\{"\w+": ?\["[^"]*(required|invalid|must)
  |缺少.{0,4}(参数|字段)|(参数|字段).{0,40}(不能为空|必填|必须|类型|格式|无效|不合法)|未知的?(参数|字段)|无效输入`;

export function readsLikeValidator(message: string): boolean {
  if (/^\W*(exit code|command failed)/i.test(message) || INVALID_OUTPUT.test(message)) return false;
  if (MARKER.test(message) || (ISSUE_PATH.test(message) && ISSUE_KIND.test(message))) return true;
  const ends = keepBothEnds(message);
  return WORDING.test(ends) || BINDER.test(ends);
}
