// Many apps act on a plain link. Such a link is never followed: a screen too few does less harm.
import { isSignOut, openingWords, wordsOf } from '../core/link-words.js';
import { kindOf } from './routes.js';

export interface Link {
  href: string;
  /** Its label, its text, its tooltip and the names of its icons, as far as it has them. */
  labels: string[];
  /** It has an attribute by which a framework sends it as a form, or asks before following it. */
  acts: boolean;
}

const REMOVES =
  /\b(del|delete|remove|destroy|erase|trash|purge|wipe|unsubscribe|l[oö]e?schen|entfernen|supprimer|eliminar|borrar|excluir|elimina|verwijderen)\b|удалить|删除|削除|삭제/;
/** These are often nouns too, so they count only where a verb would stand. */
const VERBS =
  /^(exit$|quit$|cancel|revoke|(de)?activate|disable|enable|approve|reject|accept|decline|toggle|reset|clear|flush|empty|(un)?publish|unarchive|restore|duplicate|clone|(un)?follow|(un)?like|(up|down)?vote|(un)?block|ban|leave|disconnect|impersonate|resend|retry|restart|shutdown|mark|add to|switch to)\b/;
const REMOVING_SYMBOL = /^\P{L}*[🗑❌✕✖×]\P{L}*$/u;
const ONE_TIME_KEY = /csrf|nonce|token|signature|sesskey/i;

/** A route's path segments, and the names and values of its query, each as words. */
function piecesOf(route: string): string[] {
  return [...new URLSearchParams(route.replace(/[/?#]/g, '&'))].flat().map(wordsOf);
}

export function mayChangeData(
  route: string,
  { labels = [], acts = false }: Partial<Link> = {},
): boolean {
  const pieces = [...piecesOf(route), ...labels.map(openingWords)];
  const names = [...new URLSearchParams(route.split('?')[1]).keys()];
  return (
    acts ||
    labels.some((label) => REMOVING_SYMBOL.test(label)) ||
    pieces.some((piece) => isSignOut(piece) || REMOVES.test(piece) || VERBS.test(piece)) ||
    // "Archive" by itself is a list of old posts. After an id, it is a deed.
    /\/\d+\/(archive|close|complete|done|pay|send)\b/.test(route) ||
    names.some((name) => ONE_TIME_KEY.test(name))
  );
}

/** For what a page loads by itself, where a word such as `publish` often names plain data. */
export function isUnsafeToLoad(route: string): boolean {
  const last =
    route
      .replace(/\/?([?#].*)?$/s, '')
      .split('/')
      .at(-1) ?? '';
  const isAsset = /\.(?!php|aspx?|jsp)\w+$/.test(last);
  return !isAsset && (isSignOut(last) || REMOVES.test(wordsOf(last)));
}

/** A sitemap lists articles such as /guide/delete-a-file. A deed needs something to be done to. */
export function mayChangeDataThoughListed(route: string): boolean {
  const hasObject = kindOf(route).includes(':id') || route.includes('?');
  return hasObject ? mayChangeData(route) : piecesOf(route).some(isSignOut);
}
