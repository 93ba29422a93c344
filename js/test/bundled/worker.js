import { extract, init } from "pagepith";

init().then(() => postMessage(extract("<h1>Worker</h1>").markdown));
