// The declarations as a CommonJS module sees them.

import pagepith = require("pagepith");

export const markdown: string = pagepith.extract("<p>Tide").markdown;
// @ts-expect-error The title can be null.
export const title: string = pagepith.extract("<p>Tide").title;
