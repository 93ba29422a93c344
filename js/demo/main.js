// A page's text reaches this document only as `textContent`, or in a frame that can run no script.

import { explain, extract, init } from "../build/browser.js";

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
function getElement(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`#${id} is not an ${type.name}`);
  return element;
}

const sourceInput = getElement("source", HTMLTextAreaElement);
const urlInput = getElement("url", HTMLInputElement);
const fileInput = getElement("file", HTMLInputElement);
const markdownOutput = getElement("markdown", HTMLPreElement);
const statusOutput = getElement("status", HTMLParagraphElement);

/** @type {File | undefined} */
let selectedFile;
let updateCount = 0;

function showResult({ status = "", markdown = "", explanation = "", isError = false }) {
  statusOutput.textContent = status;
  statusOutput.classList.toggle("error", isError);
  markdownOutput.textContent = markdown;
  // Navigating the old frame would add to the history, and races with a load in progress.
  const oldFrame = getElement("explanation", HTMLIFrameElement);
  const frame = /** @type {HTMLIFrameElement} */ (oldFrame.cloneNode());
  // Without a base of its own, the frame's fragment links would resolve against this page's URL.
  frame.srcdoc = `${explanation}<base href="about:srcdoc">`;
  oldFrame.replaceWith(frame);
}

async function computeResult() {
  await init();
  const html = selectedFile ? await selectedFile.arrayBuffer() : sourceInput.value;
  if (html === "") return { status: "Ready." };
  const url = urlInput.value || null;
  const page = extract(html, { url });
  const { kept, total } = page.selection;
  const facts = [selectedFile?.name, page.page_type, `status ${page.content_status}`];
  facts.push(`${kept} of ${total} blocks kept`, ...(page.warnings ?? []));
  const explanation = explain(html, { url, html: true });
  return { status: facts.filter(Boolean).join(" · "), markdown: page.markdown, explanation };
}

async function updateResult() {
  const updateNumber = ++updateCount;
  const result = await computeResult().catch((error) => ({ status: error.message, isError: true }));
  if (updateNumber === updateCount) showResult(result);
}

/** @param {File | undefined} file */
function selectFile(file) {
  if (!file) return;
  selectedFile = file;
  sourceInput.value = "";
  updateResult();
}

sourceInput.addEventListener("input", () => {
  selectedFile = undefined;
  fileInput.value = "";
  updateResult();
});
urlInput.addEventListener("input", updateResult);
fileInput.addEventListener("change", () => selectFile(fileInput.files?.[0]));
document.addEventListener("dragover", (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dragging");
});
document.addEventListener("dragleave", (event) => {
  if (!event.relatedTarget) document.body.classList.remove("dragging");
});
document.addEventListener("drop", (event) => {
  document.body.classList.remove("dragging");
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  fileInput.files = event.dataTransfer.files;
  selectFile(event.dataTransfer.files[0]);
});
updateResult();
