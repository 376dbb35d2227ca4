import { wordFor, writeAnswers } from '../../../answers/text.js';
import type { ReviewClient } from '../../page/client.js';
import type {
  AnswerReply,
  AnswerRequest,
  Attachment,
  Draft,
  DraftEdits,
  Drafts,
  GivenVerdict,
  Item,
  State,
} from '../../protocol.js';
import type { Content, ExportedItem } from '../content.js';
import { Shelf } from './shelf.js';

/** Loads as a broken picture, which the page lets nobody pass. */
const NO_PICTURE = 'data:,';

type OwnAnswer = Pick<GivenVerdict, 'choice' | 'notes' | 'pins' | 'order' | 'group'>;

/**
 * Stands in for the server in an exported file. Answers are kept by their reference, so a later
 * file shows those that are about the very same evidence, and no others.
 */
export class FileClient implements ReviewClient {
  private readonly shelf: Shelf;
  private readonly items: ExportedItem[];
  /** By an attachment's `url`. */
  private readonly texts = new Map<string, string>();
  private onState: (state: State) => void = () => {};

  constructor(
    private readonly content: Content,
    private readonly pictures: ReadonlyMap<string, string>,
  ) {
    this.shelf = new Shelf(`cabinet-verify ${content.project} `);
    this.items = content.items.map((item) => ({
      ...item,
      attachments: item.attachments.map((attachment) => this.linkable(attachment)),
    }));
  }

  get reviewer(): string {
    return this.shelf.get<string>('reviewer') ?? '';
  }

  set reviewer(name: string) {
    this.shelf.set('reviewer', name);
    this.tell();
  }

  /** The browser keeps nothing for this page, so a reload would lose what was entered. */
  get isForgetful(): boolean {
    return this.shelf.hasFailed;
  }

  watch(onState: (state: State) => void): void {
    this.onState = onState;
    // Another tab has answered.
    addEventListener('storage', () => this.tell());
    this.tell();
  }

  async answer({ verdict, group, questions }: AnswerRequest): Promise<AnswerReply> {
    const order = Math.max(
      Date.now(),
      ...this.items.map((item) => (this.answerTo(item)?.order ?? 0) + 1),
    );
    const refused: AnswerReply['refused'] = {};
    for (const { id, notes, pins } of questions) {
      const item = this.items.find((one) => one.id === id);
      const pinned = (item?.changes ?? []).flatMap(({ id: changeId, summary }) =>
        pins[changeId]?.trim()
          ? [[changeId, { changeId, summary, note: pins[changeId].trim() }] as const]
          : [],
      );
      const answer: OwnAnswer = {
        choice: verdict,
        notes,
        pins: [...new Map(pinned).values()],
        order,
        group,
      };
      if (item) this.shelf.set(`answer ${item.reference}`, answer);
      else refused[id] = 'This file has no such question.';
    }
    this.tell();
    return { refused };
  }

  async loadDrafts(): Promise<Drafts> {
    const places = new Set(this.items.map(({ place }) => place));
    const drafts = this.shelf
      .keysAfter('draft ')
      .map((key) => [key, this.shelf.get<Draft>(`draft ${key}`)] as const);
    return Object.fromEntries(
      drafts.flatMap(([key, draft]) =>
        draft?.places?.some((place) => places.has(place)) ? [[key, draft]] : [],
      ),
    );
  }

  saveDrafts(edits: DraftEdits): void {
    for (const [key, draft] of Object.entries(edits))
      this.shelf.set(`draft ${key}`, draft ?? undefined);
  }

  pictureUrl(path: string): string {
    return this.pictures.get(path) ?? (path.startsWith('blob:') ? path : NO_PICTURE);
  }

  async readText(url: string): Promise<string | undefined> {
    return this.texts.get(url);
  }

  /** Its time is that of the latest answer, so the same answers always give the same text. */
  answersText(): string {
    const given = this.items.flatMap((item) => {
      const answer = this.answerTo(item);
      return answer
        ? {
            ...answer,
            verdict: wordFor(answer.choice),
            reference: item.reference,
            label: item.label,
          }
        : [];
    });
    const writtenAt = new Date(Math.max(0, ...given.map(({ order }) => order))).toISOString();
    return writeAnswers({ reviewer: this.reviewer, writtenAt, answers: given });
  }

  private answerTo({ reference }: ExportedItem): OwnAnswer | undefined {
    return this.shelf.get(`answer ${reference}`);
  }

  /** A browser does not follow a link to a `data:` address. */
  private linkable(attachment: Attachment): Attachment {
    const { kind, url = '' } = attachment;
    const text = this.content.texts[url];
    const [, pictureType, base64] =
      /^data:(.*?);base64,(.*)$/.exec(this.pictures.get(url) ?? '') ?? [];
    const body = base64 ? Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0)) : text;
    if (body === undefined) return { ...attachment, url: undefined };
    // A clip is SVG, which could hold a script.
    const type =
      pictureType ?? (kind === 'text' ? 'text/plain; charset=utf-8' : 'application/octet-stream');
    const link = URL.createObjectURL(new Blob([body], { type }));
    if (text !== undefined) this.texts.set(link, text);
    return { ...attachment, url: link };
  }

  private withAnswer(item: ExportedItem): Item {
    const answer = this.answerTo(item);
    if (!answer) return item;
    const isPass = answer.choice === 'P' || answer.choice === 'N';
    const others = item.verdicts.filter(({ choice }) => !(isPass && choice === 'I'));
    const own = { ...answer, judge: this.reviewer.trim() || 'you', isOwn: true };
    return { ...item, isOpen: false, verdicts: [...others, own], latest: `${answer.order}` };
  }

  private tell(): void {
    const items = this.items.map((item) => this.withAnswer(item));
    const reviewer = this.reviewer.trim() || null;
    const version = `${reviewer} ${items.map(({ latest }) => latest)}`;
    this.onState({ version, project: this.content.project, reviewer, running: false, items });
  }
}
