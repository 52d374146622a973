import type { Form } from "../form.js";
import { emptyValue } from "./empty.js";
import { brokenLimit } from "./limit.js";
import { missingArgument } from "./missing.js";
import { wrongName } from "./name.js";
import { relativePath } from "./relative.js";
import { harmfulArgument } from "./sent.js";
import { wrongType } from "./type.js";
import { guessedWord } from "./value.js";

// The forms of an argument that can make a call fail. If two explain the same failures, the earlier one wins.

export const FORMS: Form[] = [
  wrongName,
  emptyValue,
  relativePath,
  wrongType,
  brokenLimit,
  harmfulArgument,
  missingArgument,
  guessedWord,
];
