import { extract, init } from "pagepith";

const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
worker.onmessage = async ({ data }) => {
  await init();
  const output = document.body.appendChild(document.createElement("output"));
  output.textContent = `${extract("<h1>Page</h1>").markdown}, ${data}`;
};
