// Reads the Kiln docs with the official TypeScript client, and prints the protocol version agreed on.
//
//   node client.ts legacy|auto URL
//   node client.ts legacy|auto COMMAND ARG...
import assert from "node:assert/strict";
import { Client, SSEClientTransport, StreamableHTTPClientTransport, type Transport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [mode, target, ...args] = process.argv.slice(2);
assert(mode === "legacy" || mode === "auto");

function transport(): Transport {
  if (!target.startsWith("http:")) return new StdioClientTransport({ command: target, args });
  const options = { requestInit: { headers: { Authorization: `Bearer ${process.env.DOCGEN_TOKEN}` } } };
  return new (target.endsWith("/sse") ? SSEClientTransport : StreamableHTTPClientTransport)(new URL(target), options);
}

const client = new Client({ name: "interop", version: "1.0.0" }, { versionNegotiation: { mode } });
await client.connect(transport());

async function call(name: string, input: Record<string, unknown>, refused = false): Promise<string> {
  const result = await client.callTool({ name, arguments: input });
  assert.equal(Boolean(result.isError), refused, JSON.stringify(result));
  assert.equal(result.structuredContent, undefined);
  return result.content.map((part) => (part.type === "text" ? part.text : assert.fail(part.type))).join("");
}

assert.match(client.getInstructions() ?? "", /Kiln/);
const { tools } = await client.listTools();
assert.deepEqual(tools.map((tool) => [tool.name, tool.annotations?.readOnlyHint]), [["get", true], ["search", true]]);
assert.match(await call("search", { query: "thermocouple", limit: "3" }), /guides\/firing/);
assert.match(await call("get", { id: "guides/firing#cooling" }), /Keep the lid shut/);
assert.match(await call("search", { query: "lid", limit: 99 }, true), /from 1 to 20/);

console.log(client.getNegotiatedProtocolVersion());
await client.close();
