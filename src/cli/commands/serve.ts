import { Command } from 'commander';
import open from 'open';
import { serveSite, SITE } from '../host/server';
import { say } from '../host/terminal';
import { wholeNumber } from '../options';

/** Browsers keep projects by address, so the port is fixed: another would show none of them. */
const PORT = 7466;

export const serve = new Command('serve')
  .description('serve the app on this machine and open it')
  .option('--port <n>', 'the port to listen on', wholeNumber(0, 65535), PORT)
  .option('--model <id|dir>', 'the encoder that new projects start with')
  .option('--no-open', 'do not open a browser')
  .action(async (options: { port: number; model?: string; open: boolean }): Promise<void> => {
    const address = await serveSite(SITE, options.port, options.model);
    console.log(address);
    say('Winnow is running. Press Ctrl+C to stop it.');
    if (options.open) await open(address).catch(() => say('Open that address in Chrome.'));
  });
