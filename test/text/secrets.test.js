// Secrets and values are planted wherever a log has text, and looked for in every output but `export`.
import fc from "fast-check";
import { expect, test } from "vitest";
import { analyze } from "../../src/index.ts";
import { maskSecrets, SECRET_PATTERNS } from "../../src/text/secrets.ts";
import { cli, failed, failing, file, json, jsonl, seeded, sessions, times, transcript } from "../support.js";

const ALPHABET = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
const drawn = (alphabet, length) =>
  fc.noShrink(fc.noBias(fc.nat())).map((seed) => {
    const random = seeded(seed);
    return times(length, () => alphabet[Math.floor(random() * alphabet.length)]).join("");
  });
const letters = drawn(ALPHABET.slice(0, 26), 14);

/** How a secret is written, and what it is made of. */
const KINDS = [
  [(core) => `ghp_${core}`, drawn(ALPHABET, 36)],
  [(core) => `sk-proj-${core}`, drawn(ALPHABET, 40)],
  [(core) => `AKIA${core}`, drawn(ALPHABET.slice(26), 16)],
  [(core) => `eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJhIn0.${core}`, drawn(ALPHABET, 43)],
  [(core) => core, drawn(ALPHABET, 48)],
  [(core) => `-----BEGIN PRIVATE KEY-----\n${core}\n-----END PRIVATE KEY-----`, drawn(ALPHABET, 64)],
  [(core) => `Authorization: Bearer ${core}`, letters],
  [(core) => `password=${core}`, letters],
  [(core) => `DB_PASSWORD="${core}"`, letters],
  [(core) => `postgres://app:${core}@db/shop`, letters],
  [(core) => `postgres://app:P@s/${core}@db/shop`, letters],
  [(core) => `{"password"=>"${core}"}`, letters],
  [(core) => `password  = ${core}`, letters],
  [(core) => `Cookie: theme=dark; sid=${core}`, letters],
  [(core) => `https://maps.example/v1?key=${core}`, letters],
];

/** Each failure recurs and is fixed, so that patterns, fixes and advice all have something to show. */
function logWith(text) {
  const steps = [
    failed("t", { note: text }, `Could not use ${text} for this request`),
    ["t", { note: "plain" }],
    failed("t", { mode: text }, `InputValidationError: mode: Invalid enum value. Expected 'a', received '${text}'`),
    ["t", { mode: "a" }],
    failed("t", { mode: "b" }, "InputValidationError: mode: Invalid enum value. Expected 'a', received 'b'"),
    ["t", { mode: text }],
    failed("t", { file_path: text }, `File does not exist: ${text}`),
    { command: `deploy --as '${text}'`, exit: 2, output: `error: unexpected argument '${text}' found` },
    { command: "deploy --as ci" },
    { command: "ship", exit: 2, output: "error: a login is required" },
    { command: `ship '${text}'` },
    { command: `git fetch '${text}' | tail`, output: `fatal: cannot reach ${text} today` },
  ];
  return (more = []) => times(6, (index) => transcript(`s${index}`, [...steps, ...more])).join("");
}

const SCHEMA = [{ name: "t", input_schema: { type: "object", properties: { mode: { enum: ["a"] } } } }];

async function everyOutput(log, flags) {
  const [path, schema] = [file(log), file(JSON.stringify(SCHEMA), "tools.json")];
  const other = file(transcript("s", [["t", {}], { command: "ls" }]));
  const commands = [
    [path, "--min-rate", "99"],
    [path, "--programs"],
    ["explain", "t", path],
    ["explain", "Bash", path],
    ["mistakes", path, "--top", "99"],
    ["replay", path, "--schema", schema],
    ["compare", path, other],
  ];
  const runs = commands.flatMap((command) => {
    const args = [...command, ...flags];
    const formats = ["table", "json", "csv", "markdown", "html"];
    return [cli(args, { columns: 400 }), ...formats.map((format) => cli([...args, "--format", format]))];
  });
  const results = await Promise.all(runs);
  expect(results.filter(({ code }) => code === 2)).toEqual([]);
  return results.flatMap(({ out, err }) => `${out}${err}`.split("\n"));
}

/** Masking for causes may have cut a secret up, so any eight characters of it count. */
function leaks(lines, core) {
  const pieces = times(core.length - 7, (at) => core.slice(at, at + 8));
  return [...new Set(lines.filter((line) => pieces.some((piece) => line.includes(piece))))].slice(0, 4);
}

test.each(KINDS.map(([write, core]) => [write("…"), write, core]))("%j is in no output", (_, write, cores) =>
  fc.assert(
    fc.asyncProperty(cores, async (core) => {
      const secret = write(core);
      const asKey = [
        failed("t", { [secret]: 1 }, `InputValidationError: Unrecognized key: "${secret}"`),
        ["t", {}],
        ["t", { [secret]: 1 }],
      ];
      expect(leaks(await everyOutput(logWith(secret)(asKey), []), core)).toEqual([]);
    }),
    { numRuns: 1 },
  ),
);

test.each([
  "vaultctl login --password $",
  "curl -u admin:$ https://svc.example",
  "mysql -u app -p$ shop",
  "redis-cli -h cache -a $ ping",
  "sshpass -p $ ssh box uptime",
  "DB_PASS=$ migrate up",
])("in %s, neither the password that failed nor the one that worked is in any output", (command) =>
  fc.assert(
    fc.asyncProperty(letters, letters, async (wrong, right) => {
      const steps = [
        failing(command.replace("$", wrong), `error: ${wrong} was refused`),
        { command: command.replace("$", right) },
      ];
      const lines = await everyOutput(sessions(3, [["t", {}], ...steps]), []);
      expect([...leaks(lines, wrong), ...leaks(lines, right)]).toEqual([]);
    }),
    { numRuns: 1 },
  ),
);

test("a secret is masked wherever a message is cut", async () => {
  const message = (length) =>
    `error: ${"x ".repeat(length / 2)}postgres://app:marmalade${"s".repeat(30)}@db ${"y ".repeat(4500)}`;
  const steps = [130, 370, 570, 1970, 3950].flatMap((at) =>
    times(20, (more) => failing(`app${at}x${more} go`, message(at + 2 * more))),
  );
  const stdin = sessions(2, steps);
  for (const command of [["--programs"], ["mistakes"]])
    expect(JSON.stringify(await json(command, { stdin }))).not.toContain("marm");
});

test("masking changes no blame, program or name", async () => {
  const steps = [
    failing("PGPASSWORD=marmalade psql -z", "psql: invalid option -- z"),
    { command: "mkpasswd x | head", output: "bash: mkpasswd: command not found" },
    ["token=a", {}],
    ["token=b", {}],
  ];
  const { tools } = await json(["--programs", "--sort", "name"], { stdin: sessions(1, steps) });
  expect(tools.map(({ tool, hidden, blame }) => [tool, hidden + blame.mistake])).toEqual([
    ["Bash:mkpasswd", 1],
    ["Bash:psql", 1],
    ["token=a", 0],
    ["token=b", 0],
  ]);
});

test("the value of an argument with a secret's name is in no output", async () => {
  const steps = [
    failed("t", { api_key: "marmalade" }, "InputValidationError: api_key: too short"),
    ["t", { api_key: "gingerbread" }],
  ];
  const lines = await everyOutput(logWith("x")(steps), []);
  expect([...leaks(lines, "marmalade"), ...leaks(lines, "gingerbread")]).toEqual([]);
});

test.each([(core) => core, (core) => `${core}@example.com`, (core) => `notes/${core}.txt`, (core) => `dear ${core}`])(
  "with --examples 0, the value %s is in no output",
  (write) =>
    fc.assert(
      fc.asyncProperty(letters, async (core) => {
        expect(leaks(await everyOutput(logWith(write(core))(), ["--examples", "0"]), core)).toEqual([]);
      }),
      { numRuns: 1 },
    ),
);

test("the library's report is masked, and an export is not", async () => {
  const line = { tool: "a", ok: false, retry: 0, err: "login failed with password=marmalade" };
  expect(JSON.stringify(await analyze([line]))).not.toContain("marmalade");
  expect((await cli(["export"], { stdin: jsonl([line]) })).out).toContain("marmalade");
});

const MASKED = [
  ["-----BEGIN RSA PRIVATE KEY-----\nabc", "<secret>"],
  ["got eyJhbGciOiJub25lIn0.e30.", "got <secret>"],
  ["xoxb-1234-abcd is revoked", "<secret> is revoked"],
  ["https://app:pw@example.com/a", "https://<secret>@example.com/a"],
  ["sent Bearer abc123", "sent Bearer <secret>"],
  ["login --password marmalade", "login --password <secret>"],
  ["password: hunter2 was refused", "password: <secret> was refused"],
  ["DB_PASS=a STRIPE_KEY=b", "DB_PASS=<secret> STRIPE_KEY=<secret>"],
  ["GET /v1?key=4c1d9e8f&page=2", "GET /v1?key=<secret>&page=2"],
  ["Cookie: a=1; sid=2", "Cookie: <secret>"],
  ["mysql -u app -pmarmalade shop", "mysql -u app -p<secret> shop"],
  ["aws configure set aws_secret_access_key marmalade", "aws configure set aws_secret_access_key <secret>"],
  ["curl -u app:marmalade host", "curl -u app:<secret> host"],
  ["curl -s -b sid=marmalade host", "curl -s -b <secret> host"],
  ["keytool -storepass marmalade -keypass jam", "keytool -storepass <secret> -keypass <secret>"],
  ["openssl enc -pass pass:marmalade", "openssl enc -pass <secret>"],
  ["gh secret set DB --body marmalade", "gh secret set DB --body <secret>"],
  ["ldapsearch -x -w marmalade", "ldapsearch -x -w <secret>"],
  ["7z x -pmarmalade a.7z", "7z x -p<secret> a.7z"],
];

test.each(MASKED)("%j reads %j", (text, masked) => expect(maskSecrets(text)).toBe(masked));

test.each([...SECRET_PATTERNS.keys()])("rule %i is needed by one of those", (index) => {
  const [rule] = SECRET_PATTERNS.splice(index, 1);
  const changed = MASKED.filter(([text, masked]) => maskSecrets(text) !== masked);
  SECRET_PATTERNS.splice(index, 0, rule);
  expect(changed).not.toEqual([]);
});

test.each([
  "/home/me/shop/src/components/CheckoutSummaryPanel/useCheckoutSummary.test.tsx",
  "git show 3f786850e387550fdab836ed7e6dc881de23001b",
  "0b9f3c1e-5d2a-4c7b-8e6f-1a2b3c4d5e6f",
  "toolu_01A09q90qw90lq917835lq9X",
  "mcp__linear-server__create_issue_with_attachment",
  "token: required but missing",
  "File content exceeds maximum allowed tokens (25000)",
  "docker run -u app:1000 image",
  "docker run -p 80:80 web && cargo test -p core && ls -a build",
  "1Password: failed to fill whole buffer",
  "pwd: write error",
  "secret:get",
  "--token string   the token to use",
  "login --token $TOKEN",
  "http://localhost:3000/@scope/name",
  "id=0B9F3C1E-5D2A-4C7B-8E6F-1A2B3C4D5E6F",
])("%s stays readable", (text) => expect(maskSecrets(text)).toBe(text));
