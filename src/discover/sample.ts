// Keeps one or two of pages that are alike. Ids in the address tell that at once. Names, as in
// /blog/first-post, do not, so pages with many siblings are also compared by their markup.
import { familiesOf, kindOf, pageOf } from './routes.js';

const KEPT_OF_A_KIND = 2;
/** Fewer siblings than this are all kept: they are likelier sections than records. */
const SMALLEST_FAMILY = 9;
/** In a family of this size, the rest are not opened after so many in a row were alike. */
const LARGE_FAMILY = 30;
const ALIKE_IN_A_ROW = 6;
const LEAST_SHARED = 0.9;

export interface Screen {
  /** A route, or a story's id. */
  address: string;
  /** The routes of the pages that it stands for. */
  alike: string[];
}

type Kept = Screen & { parts: ReadonlySet<string> };

function isAlike(a: ReadonlySet<string>, b: ReadonlySet<string>): boolean {
  const shared = [...a].filter((part) => b.has(part)).length;
  return shared >= LEAST_SHARED * (a.size + b.size - shared);
}

export class Sample {
  private readonly kept: Kept[] = [];
  private readonly pages = new Set<string>();
  private readonly opened = new Map<string, number>();
  private readonly families = new Map<string, Set<string>>();
  private readonly streaks = new Map<string, { count: number; model: Kept }>();

  get screens(): Screen[] {
    return this.kept.map(({ address, alike }) => ({ address, alike }));
  }

  knows(route: string): boolean {
    return this.pages.has(pageOf(route));
  }

  /** Notes that a page exists. False if that was known. */
  learn(route: string): boolean {
    if (this.knows(route)) return false;
    this.pages.add(pageOf(route));
    for (const family of familiesOf(route))
      this.families.set(family, (this.families.get(family) ?? new Set()).add(kindOf(route)));
    return true;
  }

  /** The screen that stands for a page, if the page is not worth opening. */
  standInFor(route: string): Screen | undefined {
    const kind = kindOf(route);
    if ((this.opened.get(kind) ?? 0) >= KEPT_OF_A_KIND)
      return this.kept.find(({ address, alike }) =>
        [address, ...alike].some((one) => kindOf(one) === kind),
      );
    const { family, size } = this.familyOf(route);
    const streak = this.streaks.get(family);
    // At the top, a checkout may lie among a thousand articles.
    const isRecord = size >= LARGE_FAMILY && family !== '/*';
    return isRecord && streak && streak.count >= ALIKE_IN_A_ROW ? streak.model : undefined;
  }

  /** `parts` name the sorts of element that the page has. */
  add(route: string, parts: ReadonlySet<string>): void {
    const kind = kindOf(route);
    const { family, size } = this.familyOf(route);
    this.opened.set(kind, (this.opened.get(kind) ?? 0) + 1);
    const similar = this.kept.filter((one) => isAlike(one.parts, parts));
    const twin = similar.find(({ address }) => kindOf(address) === kind);
    const siblings = similar.filter(({ address }) => familiesOf(address).includes(family));
    // Pages at the top often share a template, and are still each a screen of their own.
    const smallest = family === '/*' ? LARGE_FAMILY : SMALLEST_FAMILY;
    const model = twin ?? (size >= smallest ? siblings[KEPT_OF_A_KIND - 1] : undefined);
    if (model) {
      model.alike.push(route);
      this.streaks.set(family, { count: (this.streaks.get(family)?.count ?? 0) + 1, model });
    } else {
      this.kept.push({ address: route, alike: [], parts });
      this.streaks.delete(family);
    }
  }

  private familyOf(route: string): { family: string; size: number } {
    return familiesOf(route)
      .map((family) => ({ family, size: this.families.get(family)?.size ?? 0 }))
      .reduce((a, b) => (b.size >= a.size ? b : a), { family: '', size: 0 });
  }
}
