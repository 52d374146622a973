// Whether a failure's message came from argument validation, where the log does not say.

import { keepBothEnds } from "./excerpt.js";
import { regex } from "./regex.js";

/** The server's own fault, though a validator words it. */
const OUTPUT_CHECK = /Output validation error|Invalid structured content|Structured content does not match/;

const MARKER =
  /\d validation errors?\b|Input validation error|[Ii]nvalid arguments|did not match expected schema|is a required property|must have required property|missing field/;

/** A zod or Pydantic issue list, at any level of escaping. */
const ISSUE_PATH = /["'](path|loc)\\*["']: ?[[(]/;
const ISSUE_KIND = /["'](code|msg)\\*["']:/;

/** Wording that other validators use and little else does. */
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

/** The markers that SDKs put on a validator's message. Narrow, since a tool's own errors pass through it too. */
function holdsValidatorText(message: string): boolean {
  return (
    (MARKER.test(message) || (ISSUE_PATH.test(message) && ISSUE_KIND.test(message))) && !OUTPUT_CHECK.test(message)
  );
}

/** Also knows a validator's bare message, as a logger would copy it. */
export function readsLikeValidator(message: string): boolean {
  if (/^\W*(exit code|command failed)/i.test(message) || OUTPUT_CHECK.test(message)) return false;
  return holdsValidatorText(message) || WORDING.test(keepBothEnds(message));
}
