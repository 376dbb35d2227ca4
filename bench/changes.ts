// How many decisions a release takes: on a generated site, and on the Django admin.
// Usage: npm run bench:changes [-- --screens 40 --only 'banner|Django' --seed 2]
import { isWanted } from './changes/flags.js';
import { RELEASES } from './changes/site.js';
import { describeMachine } from './support/project.js';

console.log(describeMachine());
if (Object.keys(RELEASES).some(isWanted)) await import('./changes/own-site.js');
if (isWanted('the Django admin')) await import('./changes/django.js');
