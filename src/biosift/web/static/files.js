// Files into and out of the page.

import { about, send } from "./api.js";
import { $, Status, button, el, fill, number } from "./dom.js";

const LITTER = /^(\.|~\$|thumbs\.db$|desktop\.ini$|__macosx$)/i;
const receivers = new Map();

/** Call `take` with a promise of the files that are chosen, or dropped while `form` is in view. */
export function acceptFiles(form, take) {
  form.querySelector(".file-options").append($("file-options").content.cloneNode(true));
  form.elements.source_format.append(...about.input_formats.map((name) => new Option(name)));
  showOptionsInForce(form.querySelector(".file-options"));
  const input = form.querySelector("[type=file]");
  input.onchange = () => {
    const files = [...input.files];
    input.value = ""; // so that the same file can be chosen again
    if (files.length) take(Promise.resolve(files));
  };
  receivers.set(form.closest("section").id, take);
}

/** Name the options that are set, also when their panel is closed, and offer to clear them. */
function showOptionsInForce(place) {
  const fields = [...place.querySelectorAll("[name]")];
  const line = place.querySelector(".in-force");
  const clear = () => {
    for (const field of fields) field.value = "";
    place.oninput();
    place.querySelector("summary").focus();
  };
  place.oninput = () => {
    const set = fields.filter(({ value }) => value);
    const said = set.map(({ labels, value }) => `${labels[0].firstChild.data.trim()}: ${value}`);
    fill(line, `Files are read with ${said.join(", ")}. `, button("Clear", clear, "link")).hidden = !set.length;
  };
}

/** The files, with the options in `form`. Too much is refused here, before a long upload. */
export function upload(files, form) {
  const { files: most, upload_bytes: bytes } = about.limits;
  if (!files.length) throw new Error("There is no file in what you dropped.");
  if (files.length > most || files.reduce((sum, file) => sum + file.size, 0) > bytes) {
    throw new Error(
      `That is over the limit of ${number(most)} files or ${bytes / 1e6} MB at a time. ` +
        "Give fewer, or use the command line, which takes any amount.",
    );
  }
  const body = new FormData(form);
  for (const file of files) body.append("files", file, file.name);
  return body;
}

/** Fill a view's download form. `request(to)` gives the route and its options. */
export function offerDownload(view, request, formats = "download") {
  const form = $(`${view}-download`);
  const status = new Status(`${view}-downloading`); // its own, so that the view's notes stay
  form.append($(formats).content.cloneNode(true));
  form.onsubmit = (event) => {
    event.preventDefault();
    status.during("Preparing the download…", async (signal) => {
      const [route, options] = request(form.elements.to.value);
      const response = await send(route, { ...options, signal });
      const [, download] = /filename="(.+)"/.exec(response.headers.get("Content-Disposition"));
      const href = URL.createObjectURL(await response.blob());
      el("a", { href, download }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    });
  };
}

async function filesIn(entry) {
  if (entry.isFile) return [await new Promise((done, failed) => entry.file(done, failed))];
  const reader = entry.createReader();
  const files = [];
  while (files.length <= about.limits.files) {
    const batch = await new Promise((done, failed) => reader.readEntries(done, failed));
    if (!batch.length) break;
    for (const each of batch) if (!LITTER.test(each.name)) files.push(...(await filesIn(each)));
  }
  return files;
}

// The whole window takes the drop: a near miss would otherwise leave the page for the file.
for (const name of ["dragover", "dragleave", "drop"]) {
  addEventListener(name, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", name === "dragover");
    const take = receivers.get(document.querySelector("section:not([hidden])")?.id);
    if (!take) event.dataTransfer.dropEffect = "none";
    if (name !== "drop" || !take) return;
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    const found = items.map((item) => {
      const entry = item.webkitGetAsEntry();
      return entry?.isDirectory ? filesIn(entry) : item.getAsFile();
    });
    take(Promise.all(found).then((files) => files.flat()));
  });
}
