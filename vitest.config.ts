import { defineConfig } from 'vitest/config';
import { engine } from './scripts/vite-plugins.ts';

export default defineConfig({
  plugins: engine(),
  test: {
    include: ['test/unit/**/*.test.ts', 'test/cli/**/*.test.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    server: { deps: { inline: ['@xenova/transformers'] } },
  },
});
