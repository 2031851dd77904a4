import { defineConfig } from 'vitest/config';
import { withoutOnnx } from './scripts/vite-plugins.ts';

export default defineConfig({
  plugins: [withoutOnnx()],
  test: {
    include: ['test/unit/**/*.test.ts', 'test/cli/**/*.test.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    server: { deps: { inline: ['@xenova/transformers'] } },
  },
});
