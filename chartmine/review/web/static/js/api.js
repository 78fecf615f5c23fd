// Requests to the server. Each failure is an Error with a sentence fit to show.

/** The decision that empties a queue waits for its refresh, which takes a minute on a large lake. */
const TIMEOUT_MS = 120_000;

/** Who is signed in, and what the server offers. Filled in at sign-in. */
export const session = {};

async function send(method, path, body) {
  const headers = { "Content-Type": "application/json" };
  // Tabs share one cookie. This lets the server notice that another tab has changed it.
  if (session.reviewer) headers["X-Reviewer"] = encodeURIComponent(session.reviewer);
  let response, text;
  try {
    response = await fetch(`/api/${path}`, { method, headers, body, signal: AbortSignal.timeout(TIMEOUT_MS) });
    text = await response.text();
  } catch {
    throw new Error("The server did not answer. Check that it is running, then try again.");
  }
  const isJson = response.headers.get("Content-Type") === "application/json";
  if (response.ok && isJson) return JSON.parse(text);
  const message = isJson ? JSON.parse(text).error : `The server answered ${response.status} ${response.statusText}.`;
  throw Object.assign(new Error(message), { status: response.status });
}

export const get = (path, query = {}) => send("GET", `${path}?${new URLSearchParams(query)}`);
export const post = (path, body = {}) => send("POST", path, JSON.stringify(body));

export const isBlind = () => session.blind || localStorage.getItem("blind") === "on";
export const setBlind = (on) => localStorage.setItem("blind", on ? "on" : "off");
