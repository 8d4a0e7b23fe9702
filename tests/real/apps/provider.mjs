// An OpenID provider, with a small API that accepts its tokens and a record of what it was asked for.
import Provider from 'oidc-provider';

const port = Number(process.argv[2]);
const on = { enabled: true };
const publicClient = {
  application_type: 'native',
  token_endpoint_auth_method: 'none',
  redirect_uris: ['http://127.0.0.1/callback'],
  grant_types: ['authorization_code', 'refresh_token', 'urn:ietf:params:oauth:grant-type:device_code'],
};

const provider = new Provider(`http://127.0.0.1:${port}`, {
  clients: [
    { client_id: 'cli', ...publicClient },
    // The access token of this client's login lasts a second, and a refreshed one an hour.
    { client_id: 'brief', ...publicClient },
    { client_id: 'service', client_secret: 'a+b:c%d', response_types: [], grant_types: ['client_credentials'] },
  ],
  scopes: ['openid', 'offline_access', 'reports'],
  features: { deviceFlow: on, clientCredentials: on, revocation: on },
  rotateRefreshToken: true,
  clockTolerance: 0,
  ttl: {
    AccessToken: (ctx, token) =>
      token.clientId === 'brief' && ctx.oidc.params.grant_type !== 'refresh_token' ? 1 : 3600,
  },
});

let grants = [];

async function answer(ctx, neededScope) {
  const value = ctx.get('authorization').replace(/^Bearer /, '');
  const token = (await provider.AccessToken.find(value)) ?? (await provider.ClientCredentials.find(value));
  if (!token) {
    ctx.status = 401;
    ctx.set('WWW-Authenticate', 'Bearer error="invalid_token"');
    ctx.body = { message: 'invalid token' };
  } else if (neededScope && !token.scopes.has(neededScope)) {
    ctx.status = 403;
    ctx.set('WWW-Authenticate', `Bearer error="insufficient_scope", scope="${neededScope}"`);
    ctx.body = { message: 'insufficient scope' };
  } else {
    ctx.body = { user: token.accountId ?? null, client: token.clientId };
  }
}

const routes = {
  'GET /api/identity': (ctx) => answer(ctx),
  'GET /api/reports': (ctx) => answer(ctx, 'reports'),
  'GET /test/grants': (ctx) => (ctx.body = grants),
  'DELETE /test/grants': (ctx) => (ctx.body = grants = []),
  'DELETE /test/access-token': async (ctx) => {
    await (await provider.AccessToken.find(ctx.query.value)).destroy();
    ctx.status = 204;
  },
};

provider.use(async (ctx, next) => {
  const route = routes[`${ctx.method} ${ctx.path}`];
  if (route) return route(ctx);
  await next();
  if (ctx.oidc?.route === 'token') grants.push({ type: ctx.oidc.params?.grant_type, ...ctx.body });
});

provider.listen(port, '127.0.0.1');
