// A real OpenID provider with open client registration and its development login pages. Any name
// logs in; alice is a coach. Access tokens are JWTs for the resource that the client names.
import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import Provider from 'oidc-provider';

const server = createServer().listen(0);
await once(server, 'listening');

const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
const provider = new Provider(`http://127.0.0.1:${server.address().port}`, {
  jwks: { keys: [privateKey.export({ format: 'jwk' })] },
  cookies: { keys: ['for tests only'] },
  scopes: ['openid', 'mcp'],
  features: {
    registration: { enabled: true },
    resourceIndicators: {
      enabled: true,
      getResourceServerInfo: (context, audience) => ({ audience, scope: 'mcp', accessTokenFormat: 'jwt' }),
    },
  },
  findAccount: (context, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
  extraTokenClaims: (context, token) => ({ groups: token.accountId === 'alice' ? ['coaches'] : [] }),
});
server.on('request', provider.callback());
