import { checkContexts } from '../../browser/context-options.js';
import { httpUrl } from '../../config/values.js';
import { UserError } from '../../core/errors.js';
import { EXIT } from '../../core/exit-codes.js';
import { NO_BASE_URL, urlUnder, withoutLogin } from '../../core/urls.js';
import { healthUrl } from '../../run/app-server.js';
import { probe, unreachable } from '../../run/preflight.js';
import type { DefineCommand } from '../context.js';
import { wholeNumber } from '../options.js';

export const define: DefineCommand = (command, context) => {
  command
    .option('--url <url>', 'default: the base URL')
    .option('--health-endpoint <path>', 'a route under the URL')
    .option('--timeout <ms>', 'how long to wait', wholeNumber(1), 5000)
    .action(async (flags: { url?: string; healthEndpoint?: string; timeout: number }) => {
      const settings = await context.settings();
      const base =
        flags.url ?? (flags.healthEndpoint === undefined ? healthUrl(settings) : settings.baseUrl);
      if (!base) throw new UserError(`There is no URL to check. Pass --url. Or: ${NO_BASE_URL}`);
      if (!httpUrl.safeParse(base).success)
        throw new UserError(`--url: "${base}" is not a URL such as http://localhost:3000.`);
      const url = urlUnder(base, flags.healthEndpoint);
      checkContexts(settings, [], context.host.env);
      const result = await probe(url, flags.timeout, settings.context);
      if (result.problem) {
        context.stderr.text(unreachable(url, result).message, { paint: context.stderr.c.red });
        context.exitCode = EXIT.failed;
        return;
      }
      context.stdout.text(`The app answers at ${withoutLogin(url)}`, {
        lead: '✓ ',
        paintLead: context.stdout.c.green,
      });
    });
};
