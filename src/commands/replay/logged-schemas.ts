// Compiles the schemas that a log lists, each only once.

import type { Call } from "../../core/call.js";
import { limitDepth } from "../../text/json.js";
import { type CompiledSchema, compileSchema, whyNotCompiled } from "./schema/schema.js";

/** We limit the cache, because a schema that lists today's files or ids is different in every request. */
const MAX_COMPILED = 500;
const MAX_DEPTH = 200;

export class LoggedSchemas {
  /** Tools with a schema that does not compile, and why. */
  readonly faulty = new Map<string, string>();
  readonly withSkippedPatterns = new Set<string>();
  private readonly byText = new Map<string, CompiledSchema | undefined>();
  private readonly latest = new Map<string, { listed: unknown; schema: CompiledSchema | undefined }>();

  /**
   * Returns the schema that applied to the call. If its own file lists none, we use the last one that we saw, because
   * clients remember the list between connections.
   */
  schemaFor({ tool, schema: listed }: Call): CompiledSchema | undefined {
    const latest = this.latest.get(tool);
    if (listed === undefined || listed === latest?.listed) return latest?.schema;
    const text = JSON.stringify(limitDepth(listed, MAX_DEPTH));
    if (this.byText.size >= MAX_COMPILED) this.byText.clear();
    const schema = this.byText.get(text) ?? this.compiled(tool, listed);
    this.byText.set(text, schema);
    this.latest.set(tool, { listed, schema });
    return schema;
  }

  private compiled(tool: string, listed: unknown): CompiledSchema | undefined {
    try {
      const schema = compileSchema(listed);
      if (schema.skippedPatterns.length > 0) this.withSkippedPatterns.add(tool);
      return schema;
    } catch (error) {
      this.faulty.set(tool, whyNotCompiled(error));
      return undefined;
    }
  }
}
