import { isObject } from "../../../text/json.js";
import { type LogFormat, sureIf } from "../../format.js";
import { countUnreadable } from "../../summary.js";
import { addCheckedLine, addLine, markAsCall } from "./add-line.js";
import { hasValue } from "./check-line.js";
import { FastParsedLine, fastLineParser } from "./fast-parser.js";
import { isMappedCall, MappedReader } from "./mapped-reader.js";

// Our own log format: one JSON object for each call, among whatever else the program logs.

export const NATIVE_EXAMPLE = '{"tool":"run_test","ok":false,"retry":0,"args_ok":false,"err":"missing field: cwd"}';

export const native: LogFormat = {
  name: "native",

  recognise(record, readOptions) {
    if (!isObject(record)) return undefined;
    if (readOptions.map.length > 0) return sureIf(isMappedCall(record, readOptions));
    return sureIf(hasValue(record, "tool") && hasValue(record, "ok"));
  },

  open(log) {
    if (log.readOptions.map.length > 0) return new MappedReader(log);
    return {
      fastParser: fastLineParser(log.readOptions),
      read(record, { line }) {
        if (record instanceof FastParsedLine) addCheckedLine(log, record.value, record.value, line);
        else if (!isObject(record)) countUnreadable(log.summary, line, "not a JSON object");
        else if (hasValue(record, "tool") || hasValue(record, "ok")) {
          markAsCall(log, record);
          addLine(log, record, line);
        } else log.summary.otherEvents++;
      },
    };
  },
};
