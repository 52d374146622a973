import ai from "./ai.js";

export default { ...ai, run: ({ app }) => app("ai.js", { STREAM: "1" }) };
