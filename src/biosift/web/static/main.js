// Starts the views, and hands them to the address.

import * as address from "./address.js";
import { about, get } from "./api.js";
import * as ask from "./ask.js";
import { $, Status } from "./dom.js";
import * as events from "./events.js";
import * as library from "./library.js";
import * as relations from "./relations.js";
import * as search from "./search.js";

const status = new Status("page-status");

status.during("Starting…", async () => {
  Object.assign(about, await get("about"));
  const examples = await (await fetch("static/examples.jsonl")).text();
  const shelf = await get("library");
  $("model").textContent = about.event_model ?? `${about.model}, which finds only triggers`;
  events.start(examples.trim().split("\n").map((line) => JSON.parse(line)));
  relations.start(shelf.name === null);
  ask.start(shelf.name === null);
  search.start();
  library.start(shelf, examples);
  // Another program may have changed the library, so each change of view looks again.
  address.start({ events, relations, ask, search, library }, () => status.during("", library.refresh));
});
