/**
 * Packs the kernel checks, the benchmark and the PyTorch baseline for a Linux GPU machine with no
 * network: this Node, Dawn, the Vulkan loader, the bundles, and the benchmark's texts.
 * `npm run gpu-kit -- [--data FOLDER]`
 */
import { cpSync, existsSync, mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, run, setUp } from './setup.js';

const KIT = join(ROOT, 'dist/gpu-kit');
const loader = ['x86_64', 'aarch64']
  .map((machine) => `/usr/lib/${machine}-linux-gnu/libvulkan.so.1`)
  .find((path) => existsSync(path));
if (!loader) {
  console.error('The kit is packed on Debian or Ubuntu, after: sudo apt-get install libvulkan1');
  process.exit(1);
}

setUp(['bench', 'checks']);
rmSync(KIT, { recursive: true, force: true });
mkdirSync(KIT);
const dawn = ['package.json', 'index.js', `dist/linux-${process.arch}`];
const bundles = ['bench.js', 'checks.js'];
for (const path of [
  ...dawn.map((name) => `node_modules/webgpu/${name}`),
  ...bundles.map((name) => `dist/node/${name}`),
  'test/reference',
  'bench/pytorch_baseline.py',
]) {
  cpSync(join(ROOT, path), join(KIT, path), { recursive: true });
}
cpSync(join(ROOT, 'bench/run-kit.sh'), join(KIT, 'run.sh'));
cpSync(process.execPath, join(KIT, 'bin/node'), { dereference: true });
cpSync(loader, join(KIT, 'lib/libvulkan.so.1'), { dereference: true });
const saving = [...process.argv.slice(2), '--save-corpus', join(KIT, 'corpus.json')];
run(process.execPath, [join(ROOT, 'dist/node/bench.js'), ...saving], { cwd: process.env.INIT_CWD });
writeFileSync(join(KIT, 'package.json'), '{ "type": "module" }\n');

const archive = `${KIT}.tar.xz`;
run('tar', ['-cJf', archive, '-C', join(ROOT, 'dist'), 'gpu-kit']);
rmSync(KIT, { recursive: true });
console.log(`${archive} (${Math.round(statSync(archive).size / 1e6)} MB)`);
console.log(
  'On the GPU machine: tar -xf gpu-kit.tar.xz && sh gpu-kit/run.sh RESULTS [BENCH FLAGS]',
);
