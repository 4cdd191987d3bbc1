import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['engines/web/sources'] },
  js.configs.recommended,
  { languageOptions: { globals: { ...globals.browser, ...globals.node } } },
];
