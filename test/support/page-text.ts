/** Returns the words on one of a repository's dashboard pages, as the admin sees them, with single spaces between. */
export async function pageText({ service, remote }, path) {
  const headers = { "Sec-Fetch-Site": "same-origin", Connection: "close" };
  const body = new URLSearchParams({ token: service.token });
  const signedIn = await fetch(`${service.url}/`, { method: "POST", body, headers, redirect: "manual" });
  const [Cookie] = signedIn.headers.get("Set-Cookie").split(";");
  const page = await fetch(service.url + remote.path.replace("/v1/repos", "/ui") + path, {
    headers: { ...headers, Cookie },
  });
  const [main] = /<main.*<\/main>/s.exec(await page.text());
  return main.replace(/(?:<[^>]*>|\s)+/g, " ");
}
