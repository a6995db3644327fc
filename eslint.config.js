import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/", "**/*.min.js"] },
  js.configs.recommended,
  {
    files: ["src/**/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      // Users' text must stay text.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      ],
    },
  },
  {
    files: ["src/games/**/*.js"],
    languageOptions: { sourceType: "script", globals: { matchhall: "readonly" } },
  },
  { files: ["examples/**/agent.js"], languageOptions: { globals: globals.node } },
  { files: ["examples/*/board.js"], languageOptions: { globals: globals.browser } },
  { files: ["tests/**/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
