import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv*/", "build/"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
  { files: ["**/*.mjs"], languageOptions: { globals: globals.node } },
  // Scripts that a test or the benchmark puts into a page.
  { files: ["tools/**/*.js"], languageOptions: { globals: { jupyterapp: "readonly", lab: "readonly" } } },
];
