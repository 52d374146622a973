// A made-up password is put into each way of giving one, and looked for in every output that could show the call.
import fc from "fast-check";
import { expect, test } from "vitest";
import { cli, failed, failing, file, json, jsonl, sessions, times } from "../support.js";

const passwords = fc
  .tuple(
    fc.stringMatching(/^[A-Z][a-z]{4,6}$/),
    fc.integer({ min: 10, max: 99 }),
    fc.stringMatching(/^[A-Z][a-z]{3,5}$/),
  )
  .map((parts) => parts.join(""));

const COMMANDS = [
  "SECRET_KEY_BASE=§ rails server",
  "export DB_PW=§; migrate",
  "$env:API_PASS='§'; deploy",
  "vault login §",
  "vault kv put secret/app pw=§",
  "echo § | wrangler secret put DB",
  "printf '%s' '§' | docker login --password-stdin -u ann",
  "echo 'ann:§' | sudo chpasswd",
  "echo § | sudo -S make install",
  "sudo -S true <<< §",
  "passwd ann <<EOF\n§\n§\nEOF",
  "twine upload -u ann -p § dist/a.whl",
  "mycli -u ann -p§ shop",
  "smbclient -U ann%§ //box/share",
  "rabbitmqctl add_user ann §",
  "htpasswd -b users ann §",
  "net user ann § /add",
  "keytool -list -storepass §",
  "deploy --pw §",
  "deploy --otp=§",
  "java -Ddb.pass=§ -jar a.jar",
  "helm install app --set db.pw=§",
  "kubectl create secret generic db --from-literal=url=§",
  "curl -d 'name=ann&pw=§' https://shop.example",
  "http --auth ann:§ shop.example",
  "ConvertTo-SecureString '§' -AsPlainText",
  'bash -c "vault login §"',
  "ssh box 'vault login §'",
];

const ARGUMENTS = [
  { element: "Password field", ref: "e3", text: "§" },
  { selector: "input[type=password]", value: "§" },
  { headers: [{ name: "Authorization", value: "§" }] },
  { fields: [{ label: "PIN", text: "§" }] },
  { username: "ann", word: "§" },
  { action: "login", with: "§" },
  { api_key: "§" },
  { dbPw: "§" },
  { body: '{"otp": "§"}' },
  { argv: ["vault", "login", "§"] },
];

async function outputsFor(tool, steps) {
  const log = file(sessions(3, steps));
  const schema = file(
    JSON.stringify([{ name: tool, input_schema: { additionalProperties: { enum: [1] } } }]),
    "tools.json",
  );
  const commands = [
    [log],
    [log, "--programs"],
    ["explain", tool, log],
    ["mistakes", log],
    ["replay", log, "--schema", schema],
  ];
  const runs = await Promise.all(commands.flatMap((args) => [cli([...args, "--json"]), cli(args, { columns: 200 })]));
  expect(runs.filter(({ code }) => code === 2)).toEqual([]);
  return runs.map(({ out, err }) => out + err).join("");
}

function neverShown(stepsWith, tool) {
  const property = fc.asyncProperty(passwords, passwords, async (wrong, right) => {
    const shown = await outputsFor(tool, stepsWith(wrong, right));
    expect(shown.split("\n").filter((line) => line.includes(wrong) || line.includes(right))).toEqual([]);
  });
  return fc.assert(property, { numRuns: 2, seed: 27, endOnFailure: true });
}

test.each(COMMANDS)("the password in %j is in no output", (command) =>
  neverShown(
    (wrong, right) => [
      failing(command.replaceAll("§", wrong), `error: ${wrong} was refused`),
      { command: command.replaceAll("§", right) },
    ],
    "Bash",
  ),
);

test.each(ARGUMENTS.map((args) => JSON.stringify(args)))("the password in %s is in no output", (args) =>
  neverShown(
    (wrong, right) => [
      failed("mcp__web__act", JSON.parse(args.replace("§", wrong)), `Could not sign in with ${wrong} today`),
      ["mcp__web__act", JSON.parse(args.replace("§", right))],
    ],
    "mcp__web__act",
  ),
);

test.each([
  "gh auth status",
  "git checkout feature/login-form2",
  "git push -u origin main2",
  "git commit -m 'fix login in v2beta1'",
  "cargo test auth::token_refresh",
  "cat src/auth/Password2.tsx",
  "grep -rn password user2fa",
  "aws s3api list-buckets --user ann",
  "docker run -u app -p 8080:80 shop",
  "deploy --password-file keys2 --token $TOKEN",
  "sort --sort-key name2x",
])("%j stays readable", async (command) => {
  const { tools } = await json(["explain", "Bash"], { stdin: sessions(1, [failing(command, "error: it broke")]) });
  expect(tools[0].causes[0].examples[0].args).toEqual({ command });
});

test.each([{ user_id: "ann_lee_3668" }, { issue_key: "SHOP-123" }, { role: "user", flight: "HAT136" }])(
  "%j stays readable",
  async (args) => {
    const { tools } = await json(["explain", "mcp__a__b"], { stdin: sessions(1, [failed("mcp__a__b", args, "no")]) });
    expect(tools[0].causes[0].examples[0].args).toEqual(args);
  },
);

test("a native line's message does not repeat a secret from its arguments, or from a command that it quotes", async () => {
  const lines = times(30, (n) => ({
    tool: "a",
    ok: false,
    retry: 0,
    err: `Maple${n}Gate is wrong`,
    args: { pw: `Maple${n}Gate` },
  }));
  const quoting = { tool: "b", ok: false, retry: 0, err: "Command failed: echo Maple7Gate | sudo -S ls" };
  expect((await cli(["--json", "--examples", "40"], { stdin: jsonl([...lines, quoting]) })).out).not.toContain("Maple");
});

test("groups that are named by a secret are numbered", async () => {
  const stdin = jsonl(["bb", "aa", "aa"].map((api_key) => ({ tool: "a", ok: true, retry: 0, api_key })));
  const { tools } = await json(["--by", "api_key", "--min-samples", "1"], { stdin });
  expect(tools.map(({ group, firstTries }) => [group, firstTries])).toEqual([
    ["<secret> 1", 2],
    ["<secret> 2", 1],
  ]);
});

test.each(["::error::made up", "a ##[error]b", "##vso[task.complete]"])(
  "%j does not reach a CI runner as a command",
  async (text) => {
    const stdin = jsonl(times(12, { tool: text, ok: false, retry: 0, err: text }));
    for (const args of [[], ["--format", "csv"], ["--json"], ["explain", text], ["mistakes"], ["export"]]) {
      const { out, err } = await cli(args, { stdin });
      expect(out + err).not.toMatch(/^\s*::|##\w*\[/m);
    }
    expect((await json([], { stdin })).tools[0].tool).toBe(text);
  },
);
