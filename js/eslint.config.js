import js from "@eslint/js";

export default [
  { ignores: ["build", "generated", "target"] },
  js.configs.recommended,
  // tsc reports undefined names, and knows the globals of each environment.
  { rules: { "no-undef": "off", eqeqeq: ["error", "smart"], "prefer-const": "error" } },
];
