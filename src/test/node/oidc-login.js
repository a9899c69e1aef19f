// Usage: oidc-login.js v1|v2 MCP_URL USER [PUBLIC_URL GATEWAY_ORIGIN]
// The SDK's client, knowing nothing but MCP_URL, finds the login, registers, and calls a tool. This
// script plays the user's browser and, given the last two arguments, an ingress.
const [version, url, user, publicUrl, gatewayOrigin] = process.argv.slice(2);
const REDIRECT = 'http://127.0.0.1:1/callback';

const { Client, StreamableHTTPClientTransport } =
  version === 'v2'
    ? await import('@modelcontextprotocol/client')
    : {
        ...(await import('@modelcontextprotocol/sdk/client/index.js')),
        ...(await import('@modelcontextprotocol/sdk/client/streamableHttp.js')),
      };

function route(address, init) {
  const target = new URL(publicUrl ? String(address).replace(publicUrl, gatewayOrigin) : address);
  if (target.hostname !== '127.0.0.1') {
    throw new Error(`the ingress has no route for ${address}`);
  }
  return fetch(target, init);
}

/** Follows redirects and submits the login and consent forms; returns the callback's query. */
async function browse(start) {
  const cookies = new Map();
  let address = String(start);
  let body;
  for (let step = 0; step < 20 && !address.startsWith(REDIRECT); step++) {
    const response = await route(address, {
      method: body ? 'POST' : 'GET',
      body,
      redirect: 'manual',
      headers: { cookie: [...cookies.values()].join('; ') },
    });
    for (const cookie of response.headers.getSetCookie()) {
      cookies.set(cookie.split('=')[0], cookie.split(';')[0]);
    }
    const page = await response.text();
    const prompt = page.match(/name="prompt" value="(\w+)"/)?.[1];
    if (!prompt && !response.headers.has('location')) {
      throw new Error(`the login stopped with HTTP ${response.status}: ${page}`);
    }
    body = prompt && new URLSearchParams({ prompt, login: user, password: 'any' });
    address = prompt ? address : new URL(response.headers.get('location'), address).href;
  }
  return new URL(address).searchParams;
}

const saved = {};
const authProvider = {
  redirectUrl: REDIRECT,
  clientMetadata: {
    redirect_uris: [REDIRECT],
    application_type: 'native',
    grant_types: ['authorization_code'],
    token_endpoint_auth_method: 'none',
  },
  clientInformation: () => saved.client,
  saveClientInformation: (client) => void (saved.client = client),
  tokens: () => saved.tokens,
  saveTokens: (tokens) => void (saved.tokens = tokens),
  codeVerifier: () => saved.verifier,
  saveCodeVerifier: (verifier) => void (saved.verifier = verifier),
  discoveryState: () => saved.discovery,
  saveDiscoveryState: (discovery) => void (saved.discovery = discovery),
  redirectToAuthorization: (login) => void (saved.login = login),
};

const newTransport = () => new StreamableHTTPClientTransport(new URL(url), { authProvider, fetch: route });
const newClient = () => new Client({ name: 'oidc-login', version: '1' });

const refused = newTransport();
await newClient()
  .connect(refused)
  .catch((error) => {
    if (!saved.login) throw error;
  });
const callback = await browse(saved.login);
if (!callback.has('code')) {
  throw new Error(`the provider refused: ${callback}`);
}
await refused.finishAuth(version === 'v2' ? callback : callback.get('code'));

const report = { token: saved.tokens.access_token };
const client = newClient();
try {
  await client.connect(newTransport());
  report.tools = (await client.listTools()).tools.map((tool) => tool.name);
  report.text = (await client.callTool({ name: 'read', arguments: {} })).content[0].text;
} catch (error) {
  report.error = error.message;
}
await client.close();
console.log(JSON.stringify(report));
