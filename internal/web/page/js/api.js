// The key stays in this origin's storage, and leaves the address bar at once.

let key;

export class Stopped extends Error {}

export async function signIn() {
  const given = new URLSearchParams(location.hash.slice(1));
  key = sessionStorage.ralplanKey ?? localStorage.ralplanKey;
  if (!given.has("key") && !given.has("ticket")) return;
  history.replaceState(null, "", "/");
  key = given.get("key") ?? (await call("redeem", given.get("ticket")));
  sessionStorage.ralplanKey = localStorage.ralplanKey = key;
}

// call throws an Error whose message is fit to show. A keepalive call outlives the page.
export async function call(name, body = {}, { keepalive = false } = {}) {
  let response;
  try {
    response = await fetch(`/api/${name}`, {
      method: "POST",
      headers: { Authorization: `Bearer ${key}`, "Content-Type": "application/json" },
      body: JSON.stringify(body),
      keepalive,
    });
  } catch {
    throw new Stopped("the server has stopped; to go on, run ralplan open again, and your saved comments will be there");
  }
  if (!response.ok) throw new Error((await response.text()).trim());
  return response.json();
}
