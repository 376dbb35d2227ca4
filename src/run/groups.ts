// Groups of open questions, as `pending` lists them and `answer` settles them.
import path from 'node:path';
import { changesOf, isNew, summarize } from '../core/causes.js';
import type { Change } from '../core/change.js';
import { contextFor, exhibitsOf, picturesOf } from '../core/exhibits.js';
import { describeFirstLooks, type Group, groupQuestions } from '../core/groups.js';
import type { ProjectPaths } from '../core/project-paths.js';
import type { Question } from '../core/question.js';
import { readJsonIfValid, writeJson } from '../system/files.js';
import type { Refusal } from '../verdicts/questions/answer.js';
import type { Given, Inbox, Taken } from './inbox.js';

type Listed = Omit<Question, 'choices'>;
type Member = Pick<Question, 'id' | 'checkId'>;

export interface PendingGroup {
  id: string;
  summary: string;
  /** Its screens are first looks, or show nothing new. */
  gallery?: true;
  questions: string[];
  /** Between them they show every changed pixel of its screens. A before comes before its now. */
  pictures: string[];
  /** Every distinct change of its screens, the new ones first. */
  changes: Change[];
}

/** What became of each member's answer. */
export type GroupResult = (Member & (Taken | Refusal))[];

function summaryOf(group: Group<Listed>): string {
  const { members, isGallery } = group;
  const firstLooks = describeFirstLooks(group);
  if (firstLooks) return `First looks: ${firstLooks}`;
  const changes = changesOf(members);
  if (isGallery && changes.some(isNew)) return 'Only changes that earlier groups show';
  return changes.length > 0 ? summarize(changes) : (members[0]?.description ?? '');
}

function picturesFor(members: readonly Listed[]): string[] {
  const exhibits = exhibitsOf(members);
  const context = contextFor(exhibits);
  return [...new Set([...(context ? [context.path] : []), ...exhibits.flatMap(picturesOf)])];
}

export function pendingGroups(questions: readonly Listed[]): PendingGroup[] {
  const marked = questions.map((question) => ({
    ...question,
    standsAlone: question.earlier.some(({ verdict }) => verdict === 'I'),
  }));
  return groupQuestions(marked).map((group) => {
    const { id, members, isGallery } = group;
    const changes = new Map(changesOf(members).map((change) => [change.id, change]));
    return {
      id,
      summary: summaryOf(group),
      gallery: isGallery,
      questions: members.map((member) => member.id),
      pictures: picturesFor(members),
      changes: [...changes.values()].sort((a, b) => Number(isNew(b)) - Number(isNew(a))),
    };
  });
}

/**
 * Each answer can regroup the questions that are left. So the members of every listed group are
 * noted, and its id goes on meaning the very questions that its judge was shown.
 */
export class Groups {
  private readonly noteFile: string;

  constructor(paths: ProjectPaths) {
    this.noteFile = path.join(paths.state, 'listed-groups.json');
  }

  list(questions: readonly Listed[]): PendingGroup[] {
    const groups = pendingGroups(questions);
    const shared = groups.flatMap(({ id, questions: ids }) =>
      ids.length > 1 ? [[id, ids] as const] : [],
    );
    if (shared.length === 0) return groups;
    const open = new Set(questions.map(({ id }) => id));
    const earlier = Object.entries(this.listings()).filter(([, ids]) =>
      ids.some((id) => open.has(id)),
    );
    try {
      writeJson(this.noteFile, Object.fromEntries([...earlier, ...shared]));
    } catch {
      // Without the note, an id holds only until the questions regroup.
    }
    return groups;
  }

  /**
   * Answers the members that are still open, or corrects those that were answered as this group.
   */
  async answer(
    inbox: Inbox,
    id: string,
    response: Given,
    { except = [], correct = false }: { except?: readonly string[]; correct?: boolean },
  ): Promise<GroupResult | Refusal> {
    const open = inbox.deferred();
    const listed = new Set(
      this.listings()[id] ?? pendingGroups(open).find((group) => group.id === id)?.questions,
    );
    const [unanswered, answered] = [
      open.filter((question) => listed.has(question.id)),
      this.answeredAs(inbox, id),
    ];
    const members: Member[] = correct || unanswered.length === 0 ? answered : unanswered;
    if (members.length === 0)
      return {
        refused: correct
          ? `There is no answer to the group ${id} that still stands, so there is none to correct.`
          : `There is no open group ${id}. \`cabinet-verify pending\` lists the open ones.`,
      };
    const isNamed = (member: Member, name: string) => member.id === name || member.checkId === name;
    const isMember = (name: string) =>
      listed.has(name) || [...unanswered, ...answered].some((one) => isNamed(one, name));
    const stranger = except.find((name) => !isMember(name));
    if (stranger)
      return {
        refused: `--except names ${stranger}, which is not in the group ${id}. Nothing was recorded.`,
      };
    // In `--except a b`, the second id would be read as the note, and its screen would be answered.
    const strayId = except.length > 0 && response.notes?.split(' ').slice(0, 1).find(isMember);
    if (strayId)
      return {
        refused: `${strayId} was read as a note. Give --except its ids with commas between them.`,
      };
    const chosen = members.filter((member) => !except.some((name) => isNamed(member, name)));
    if (chosen.length === 0) return { refused: `--except leaves nothing of the group ${id}.` };

    const results: GroupResult = [];
    for (const member of chosen) {
      const result = await inbox[correct ? 'correct' : 'answer'](member.id, {
        ...response,
        group: id,
      });
      results.push({ id: member.id, checkId: member.checkId, ...result });
    }
    return results;
  }

  private answeredAs(inbox: Inbox, id: string): Member[] {
    const rows = inbox.history.verdicts.uncorrected().filter((row) => row.group === id);
    return rows.flatMap(({ questionId, checkId }) =>
      questionId ? { id: questionId, checkId } : [],
    );
  }

  /** With no schema, since loading its library would slow down `pending`. */
  private listings(): Record<string, string[]> {
    const noted = Object.entries(readJsonIfValid(this.noteFile) ?? {});
    const isList = (ids: unknown) =>
      Array.isArray(ids) && ids.every((id) => typeof id === 'string');
    return Object.fromEntries(noted.filter(([, ids]) => isList(ids)));
  }
}
