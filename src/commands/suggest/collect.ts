import { flattenArguments } from "../../core/argument-paths.js";
import { argsOf, type Call } from "../../core/call.js";
import type { OnCall } from "../../core/classifier.js";
import { PARENT_LABEL, sessionOf } from "../../core/labels.js";
import type { FieldsNeeded } from "../../core/options/read-options.js";
import type { Options } from "../../core/options/table.js";
import { countedFailure } from "../../core/outcome.js";
import { isMcpTraffic, listedName, serverInTraffic } from "../../core/tool-names.js";
import { OpenFailures } from "../../fixes/open-failures.js";
import { isBuiltInCall } from "../../read/formats/index.js";
import { exampleOf } from "../../report/examples.js";
import { rowKey } from "../../report/tally.js";
import { copyString } from "../../text/excerpt.js";
import { asText, isObject } from "../../text/json.js";
import { countUndeclared } from "./forms/ignored.js";
import { FORMS } from "./forms/index.js";
import type { RetryChain, SentArguments, ToolCalls, ToolFailure } from "./tool-calls.js";
import { type PathBudget, WorkedCounts } from "./worked-counts.js";

// Collects what `suggest` needs from each call, for every tool that its owner could change.

/** When a tool reaches a limit, we stop looking at its successes too, so that the two stay comparable. */
const MAX_FAILURES_PER_TOOL = 5000;
/**
 * How many characters of arguments and messages we keep, for all tools together. Storing a value takes memory too, so
 * each one counts as `OVERHEAD` characters more than it has.
 */
const MAX_KEPT_LENGTH = 40_000_000;
const OVERHEAD = 100;
const MAX_PATHS_IN_ALL = 50_000;

export class SuggestCollector {
  readonly needs: FieldsNeeded = { findsRetries: true, schemas: true, labels: ["model", "agent", PARENT_LABEL] };
  readonly tools = new Map<string, ToolCalls>();
  private readonly openFailures: OpenFailures<ToolFailure>;
  private readonly pathBudget: PathBudget = { left: MAX_PATHS_IN_ALL };
  private keptLength = 0;
  private chains = 0;

  /** `schemas` are today's, from `--schema`. They take the place of those in the log. */
  constructor(
    private readonly options: Options,
    readonly schemas?: Map<string, unknown>,
  ) {
    this.openFailures = new OpenFailures(options.retries);
  }

  readonly add: OnCall = (call, role) => {
    if ((role !== "first" && role !== "retry") || call.command || isBuiltInCall(call)) return;
    const tool = this.toolOf(call);
    const failure = countedFailure(call.result, this.options.lenient);
    tool.isPartial ||=
      failure !== undefined && (tool.failures.length >= MAX_FAILURES_PER_TOOL || this.keptLength > MAX_KEPT_LENGTH);
    if (tool.isPartial) return;
    if (role === "first") tool.firstTries++;
    if (role === "first" && !failure) tool.successes++;
    tool.schema = this.schemaOf(call) ?? tool.schema;

    const whole = argsOf(call);
    const args = isObject(whole) ? { whole, ...flattenArguments(whole) } : undefined;
    const answered = this.openFailures.takeAnsweredBy(call);
    const chain = answered?.chain ?? { number: ++this.chains };
    if (answered) {
      answered.next = args;
      answered.nextCause = call.diagnosis?.cause?.key;
      this.keptLength += lengthOf(args);
    }
    if (failure) this.addFailure(tool, call, args, chain);
    else {
      chain.worked = args;
      tool.worked.add(args);
      if (args && tool.schema) countUndeclared(tool, call, args, occasionOf(call, chain));
    }
  };

  private addFailure(tool: ToolCalls, call: Call, args: SentArguments | undefined, chain: RetryChain): void {
    const { diagnosis } = call;
    // No change to an argument helps against a timeout, or against a test that fails.
    if (!diagnosis || diagnosis.blame === "environment" || diagnosis.blame === "expected") return;
    const example = exampleOf(call, false);
    const model = call.labels?.model;
    const failure: ToolFailure = {
      args,
      diagnosis: { ...diagnosis, message: example.message },
      example,
      isFirstTry: call.attempt === "first",
      occasion: copyString(occasionOf(call, chain)),
      model: model && copyString(model),
      chain,
    };

    tool.failures.push(failure);
    this.openFailures.add(call, failure);
    this.keptLength += lengthOf(args) + example.message.length + OVERHEAD;
  }

  private schemaOf({ tool, schema }: Call): unknown {
    // Behind a gateway, the arguments are those of the gateway, and not those of the tool that they name.
    if (!this.schemas || this.options.toolFrom !== undefined) return schema;
    return this.schemas.get(listedName(tool, this.schemas));
  }

  private toolOf(call: Call): ToolCalls {
    const server = serverInTraffic(call);
    const key = rowKey({ tool: call.tool, server, group: null });
    let tool = this.tools.get(key);
    if (!tool) {
      const worked = new WorkedCounts(
        FORMS.filter(({ detailOf }) => detailOf),
        this.pathBudget,
      );
      tool = {
        tool: copyString(call.tool),
        server,
        firstTries: 0,
        successes: 0,
        worked,
        failures: [],
        undeclared: new Map(),
        schema: undefined,
        isPartial: false,
      };
      this.tools.set(copyString(key), tool);
    }
    return tool;
  }
}

/** One MCP connection may serve many sessions, so there each first try is an occasion of its own. */
function occasionOf(call: Call, chain: RetryChain): string {
  return (isMcpTraffic(call) ? undefined : sessionOf(call)) ?? `\0${chain.number}`;
}

function lengthOf(args: SentArguments | undefined): number {
  return args ? asText(args.whole).length + OVERHEAD * args.values.size : 0;
}
