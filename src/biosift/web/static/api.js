// Talking to the server. A failure is thrown as an Error whose message is fit to show.

import { $ } from "./dom.js";

const TOKEN = "biosift token";

/** What /api/about said. main.js fills it before any view starts. */
export const about = {};

export const get = async (route, signal) => (await send(route, { signal })).json();

export const post = async (route, value, signal) => (await send(route, { ...posting(value), signal })).json();

/** The options of a request that sends a form, or else JSON. */
export function posting(value) {
  const body = value instanceof FormData ? value : JSON.stringify(value);
  return { method: "POST", headers: body === value ? {} : { "Content-Type": "application/json" }, body };
}

export async function send(route, options = {}) {
  for (;;) {
    const token = sessionStorage.getItem(TOKEN);
    const headers = { ...options.headers, ...(token && { Authorization: `Bearer ${token}` }) };
    const response = await fetch(`api/${route}`, { ...options, headers }).catch(() => {
      throw new Error("biosift does not answer. Check that it is still running, and try again.");
    });
    if (response.ok) return response;
    if (response.status !== 401) {
      const problem = await response.json().catch(() => ({}));
      const error = new Error(problem.detail ?? `The server answered with status ${response.status}.`);
      throw Object.assign(error, { status: response.status, notes: problem.notes });
    }
    await askForToken(token !== null);
  }
}

async function askForToken(wasWrong) {
  const dialog = $("sign-in");
  $("token-hint").textContent = wasWrong
    ? "That was not the token. Try again."
    : "Whoever started biosift chose it.";
  dialog.returnValue = "";
  if (!dialog.open) dialog.showModal();
  await new Promise((closed) => dialog.addEventListener("close", closed, { once: true }));
  if (!dialog.returnValue) throw new Error("This server needs its token. Reload to enter it.");
  sessionStorage.setItem(TOKEN, $("token").value.trim());
}
