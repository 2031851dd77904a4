import { existsSync, readdirSync } from 'node:fs';
import { cp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Command } from 'commander';
import { isHubId } from '../../models/catalogue';
import { TREE } from '../../models/hub';
import { readModel } from '../../models/model';
import { fetchModel, sha256, type ModelSource } from '../../models/source';
import { hubSource, modelSource } from '../host/cache';
import { writeWhole } from '../host/files';
import { siteIndex } from '../host/model-routes';
import { SITE } from '../host/server';
import { say, terminalJob } from '../host/terminal';
import { encoderOption } from '../options';
import { checkOutput } from '../output';

const INDEX = 'models/index.json';

/** With a list of its files, so that the app checks them and asks the Hub for no other. */
async function packModel(source: ModelSource, folder: string): Promise<void> {
  const files = await fetchModel(source, terminalJob());
  readModel(files);
  await rm(folder, { recursive: true, force: true });
  const tree = [];
  for (const [path, bytes] of Object.entries(files)) {
    if (!bytes) continue;
    await writeWhole(join(folder, path), bytes);
    tree.push({ path, size: bytes.length, oid: await sha256(bytes) });
  }
  await writeWhole(join(folder, TREE), JSON.stringify(tree));
}

export const pack = new Command('pack')
  .description('write the site with its models and samples, for any static server')
  .argument('<dir>', 'a new or empty folder, or an earlier pack')
  .addOption(encoderOption())
  .option('--also <ids>', 'further encoders on the Hub, as a,b', (text) => text.split(','), [])
  .action(
    async (folder: string, { model, also }: { model: string; also: string[] }): Promise<void> => {
      checkOutput(folder, 'folder', [model]);
      if (existsSync(folder) && readdirSync(folder).length > 0 && !existsSync(join(folder, INDEX)))
        throw new Error(
          `Cannot write ${folder}: it holds other files. Name a new or empty folder.`,
        );
      const unknown = also.find((id) => !isHubId(id));
      if (unknown !== undefined) throw new Error(`"${unknown}" is no Hub id such as owner/name.`);
      const index = siteIndex(model);
      const sources = new Map(also.map((id) => [id, hubSource(id)])).set(
        index.default,
        modelSource(model),
      );

      // First, since it marks the folder as a pack, which a second try may then finish.
      await writeWhole(join(folder, INDEX), JSON.stringify(index));
      for (const [id, source] of sources) await packModel(source, join(folder, 'models', id));
      await cp(SITE, folder, { recursive: true });
      say(
        `Wrote the site to ${folder}. Serve it from any static server, on localhost or over https.`,
      );
    },
  );
