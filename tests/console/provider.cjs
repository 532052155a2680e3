// An OpenID provider with one client. It insists on PKCE, and its sign-in page takes any name.
const [port, callback] = process.argv.slice(2);

import(require.resolve("oidc-provider")).then(({ default: Provider }) => {
  const client = { client_id: "sayso", client_secret: "a-client-secret", redirect_uris: [callback] };
  const provider = new Provider(`http://127.0.0.1:${port}`, { clients: [client], pkce: { required: () => true } });
  provider.listen(port, "127.0.0.1", () => console.log("listening"));
});
