// Says which addresses are pages of the app, and which of those are of one kind.

const FILE = /\.(?!html?$|php$|aspx?$|jsp$)(?:[a-z]{2,4}|woff2|mp[34]|7z|ipynb)$/i;
const ID = [
  /^\d+$/,
  /^\d{4}-\d\d(-\d\d)?$/,
  /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i,
  /^(?=.*\d)[\da-f]{7,}$/i,
  // A made-up key, such as a ULID or cus_9s6XKzkNRiz8i3.
  /^(?:[a-z]+_)?(?=(?:[a-z]*\d){3})[a-z\d]{12,}$/i,
  /^[A-Z]+-\d+$/,
  /^\d{3,}-/,
];
/** In apps with one script for every page, these parameters choose the screen. */
const ROUTING = /^(page|p|view|tab|action|route|r|module|controller|screen|section)$/i;

/** As `navigate` takes it. Undefined for an address outside the app. */
export function routeOf(address: string, baseUrl: string): string | undefined {
  if (!URL.canParse(address)) return undefined;
  const [url, base] = [new URL(address), new URL(baseUrl)];
  const prefix = base.pathname.replace(/\/$/, '');
  if (url.origin !== base.origin || !`${url.pathname}/`.startsWith(`${prefix}/`)) return undefined;
  const hash = /^#!?\/./.test(url.hash) ? url.hash : '';
  return (url.pathname.slice(prefix.length) || '/') + url.search + hash;
}

function partsOf(route: string): { segments: string[]; routing: string[] } {
  const [path = '', query] = route.replace(/(?:\?[^#]*)?#!?\//, '/#/').split(/\?(.*)/s);
  const segments = path
    .replace(/\/index\.(html?|php)$/, '')
    .split('/')
    .filter(Boolean);
  const routing = [...new URLSearchParams(query)].flatMap(([name, value]) =>
    ROUTING.test(name) && /^[a-z]/i.test(value) ? `${name}=${value}` : [],
  );
  return { segments: segments.map((one) => one.replace(/\.html?$/, '')), routing: routing.sort() };
}

const spelled = (segments: string[], routing: string[]) =>
  `/${segments.join('/')}${routing.length > 0 ? '?' : ''}${routing.join('&')}`;

const withoutIds = (segments: string[]) =>
  segments.map((segment) => (ID.some((id) => id.test(segment)) ? ':id' : segment));

export function isFile(route: string): boolean {
  const path = route.replace(/[?#].*/s, '');
  // A name such as ana.li may be a person's page.
  return FILE.test(path) && !/\.(com|org|net|io)$/i.test(path);
}

/** Equal for two routes to one page, however it is sorted or filtered. */
export function pageOf(route: string): string {
  const { segments, routing } = partsOf(route);
  return spelled(segments, routing);
}

/** Equal for pages that differ only in an id: `/items/:id`. */
export function kindOf(route: string): string {
  const { segments, routing } = partsOf(route);
  return spelled(withoutIds(segments), routing);
}

/** The sets of pages that it may be one of, if some word in it is a name: `/blog/*`. */
export function familiesOf(route: string): string[] {
  const { segments, routing } = partsOf(route);
  const words = withoutIds(segments);
  return words.map((_, at) => spelled(words.with(at, '*'), routing));
}
