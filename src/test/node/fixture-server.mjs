// A server of both eras with what the conformance scenarios ask for. The protocol is the official
// SDK's. Usage: fixture-server.mjs http|stdio
import { randomUUID } from 'node:crypto';
import http from 'node:http';
import {
  localhostHostValidation,
  localhostOriginValidation,
  toNodeHandler,
} from '@modelcontextprotocol/node';
import {
  createMcpHandler,
  INVALID_PARAMS,
  isLegacyRequest,
  ProtocolError,
  ResourceNotFoundError,
  Server,
  WebStandardStreamableHTTPServerTransport,
} from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import * as content from './fixture-content.mjs';
import * as questions from './fixture-questions.mjs';

const capabilities = {
  tools: { listChanged: true },
  prompts: { listChanged: true },
  resources: { subscribe: true },
  completions: {},
  logging: {},
};
const described = (table) => Object.keys(table).map((name) => ({ name, description: name }));

function run(table, { name, arguments: args = {} }, context) {
  if (!Object.hasOwn(table, name)) throw new ProtocolError(INVALID_PARAMS, `unknown name ${name}`);
  return table[name](args, context.mcpReq);
}

/** Over HTTP a change is announced through the handler, since each request has its own server. */
function newServer(notifier) {
  const server = new Server({ name: 'fixture', version: '1' }, { capabilities });
  const prompts = { ...content.prompts, ...questions.prompts };
  const tools = {
    ...content.tools,
    ...questions.tools,
    test_trigger_tool_change: async () => {
      await (notifier ? notifier.toolsChanged() : server.sendToolListChanged());
      return content.say('changed');
    },
    test_trigger_prompt_change: async () => {
      await (notifier ? notifier.promptsChanged() : server.sendPromptListChanged());
      return content.say('changed');
    },
  };
  const handlers = {
    'tools/list': () => ({
      tools: described(tools).map((tool) => ({ ...tool, inputSchema: { type: 'object' } })),
    }),
    'tools/call': ({ params }, context) => run(tools, params, context),
    'prompts/list': () => ({ prompts: described(prompts) }),
    'prompts/get': ({ params }, context) => run(prompts, params, context),
    'resources/list': () => ({
      resources: described(content.resources).map((each) => ({ ...each, uri: each.name })),
    }),
    'resources/templates/list': () => ({
      resourceTemplates: [{ name: 'data', uriTemplate: 'test://template/{id}/data' }],
    }),
    'resources/read': ({ params: { uri } }) => {
      const found = content.resources[uri] ?? content.fromTemplate(uri);
      if (!found) throw new ResourceNotFoundError(uri);
      return { contents: [{ uri, ...found }] };
    },
    'resources/subscribe': () => ({}),
    'resources/unsubscribe': () => ({}),
    'completion/complete': () => ({ completion: { values: ['paris', 'park'] } }),
  };
  Object.entries(handlers).forEach(([method, handler]) => server.setRequestHandler(method, handler));
  return server;
}

function serveHttp() {
  const modern = createMcpHandler(() => newServer(modern.notify), { legacy: 'reject' });
  const sessions = new Map();

  async function legacy(request) {
    const id = request.headers.get('mcp-session-id');
    if (id) return sessions.get(id)?.handleRequest(request) ?? new Response(null, { status: 404 });
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (issued) => sessions.set(issued, transport),
      onsessionclosed: (ended) => sessions.delete(ended),
    });
    await newServer().connect(transport);
    return transport.handleRequest(request);
  }

  const handle = toNodeHandler({
    fetch: async (request) => ((await isLegacyRequest(request)) ? legacy(request) : modern.fetch(request)),
  });
  const guards = [localhostHostValidation(), localhostOriginValidation()];
  http
    .createServer((request, reply) => guards.every((passes) => passes(request, reply)) && handle(request, reply))
    .listen(Number(process.env.PORT), '127.0.0.1');
}

if (process.argv[2] === 'stdio') serveStdio(() => newServer());
else serveHttp();
