import type { Judgement, Need, Place, QuestionRequest } from '../browser/protocol.js';
import { isRealVerdict } from '../core/entries.js';
import { type Evidence, viewsOf } from '../core/evidence.js';
import { type Choice, isAnswer, type Question } from '../core/question.js';
import { titleOf } from '../core/scenario.js';
import { anchorOf } from '../verdicts/anchor.js';
import { type Assessment, assess, reusableScreens } from '../verdicts/assess.js';
import { orElse } from '../verdicts/comparer.js';
import { judge } from '../verdicts/judge.js';
import { newQuestion } from '../verdicts/questions/port.js';
import type { VerdictRequest } from '../verdicts/request.js';
import type { Attempts } from './attempts.js';
import type { Run } from './run.js';
import { startFromSnapshot } from './snapshot-baseline.js';

const PAUSE_CHOICES: Choice[] = [
  {
    value: 'continue',
    key: 'C',
    words: [],
    label: 'continue',
    meaning: 'go on with the next scenario',
  },
  { value: 'abort', key: 'A', words: [], label: 'abort', meaning: 'stop the run here' },
];

/** The questions that workers ask. */
export class WorkerQuestions {
  constructor(
    private readonly run: Run,
    private readonly attempts: Attempts,
  ) {}

  reusableScreens(place: Place, checkId: string): Evidence[] {
    const request = this.requestAt(place, { kind: 'check', checkId, description: '' });
    return request ? reusableScreens(this.run, request) : [];
  }

  async judge(
    place: Place,
    { offers = [], snapshot, ...query }: QuestionRequest,
  ): Promise<Judgement | Need> {
    const request = this.requestAt(place, query);
    if (!request) return { verdict: 'S', notes: 'Not asked: the scenario has ended.' };
    const attempt = this.attempts.at(place);
    const assessment = await assess(this.run, request);
    const need = await this.needBeforeAsking(request, assessment, offers);
    if (need) return need;
    const asked = await startFromSnapshot(this.run, { request, assessment }, snapshot);
    const row =
      'adopted' in asked
        ? asked.adopted
        : await judge(this.run, asked.request, {
            assessment: asked.assessment,
            signal: attempt?.ended,
          });
    attempt?.rows.push(row);
    return {
      verdict: isRealVerdict(row) ? (row.verdict.slice(-1) as Judgement['verdict']) : 'S',
      notes: row.notes ?? '',
    };
  }

  /** Asks whether to go on after a failure. */
  async pause(place: Place, evidence: Evidence | undefined): Promise<void> {
    const question = newQuestion({
      kind: 'pause',
      checkId: this.attempts.rowAt(place)?.checkId ?? '',
      description: 'This step failed, and the browser is still open on it. Continue or abort?',
      choices: PAUSE_CHOICES,
      views: viewsOf(evidence, (hash) => this.run.store.pathOf(hash)),
      scenario: this.scenarioAt(place),
    });
    const reply = await this.run.ask(question, (given) => given, this.attempts.at(place)?.ended);
    if (isAnswer(reply) && reply.choice === 'abort')
      this.run.stop({ cause: 'aborted', message: 'Aborted after a failure.' });
  }

  private async needBeforeAsking(
    { row: { evidence: now }, reuse }: VerdictRequest,
    { asks, baseline, toRedraw }: Assessment,
    offers: Need['needs'][],
  ): Promise<Need | undefined> {
    if (!asks || !now || now.flaw) return undefined;
    if (offers.includes('redraw')) return { needs: 'redraw', baselines: toRedraw };
    const mayBeSlow =
      offers.includes('second-capture') &&
      reuse === 'on' &&
      asks.reason === 'screen-changed' &&
      baseline &&
      (await this.run.comparer('mayBeSlow', baseline, now).catch(orElse(false)));
    if (mayBeSlow) return { needs: 'second-capture' };
    return offers.includes('copy') ? { needs: 'copy' } : undefined;
  }

  private requestAt(place: Place, query: QuestionRequest): VerdictRequest | undefined {
    const at = this.attempts.rowAt(place, query.evidence);
    if (!at) return undefined;
    const attempt = this.attempts.at(place);
    const { kind, facts = [], files = [], pathHash = at.pathHash, ...fields } = query;
    const anchor = attempt && 'step' in place ? anchorOf(attempt.scenario, place.step) : undefined;
    const isAlwaysAsked = attempt?.scenario.tags.some(
      (tag) => tag === '@always-ask' || tag === '@video',
    );
    return {
      row: { ...at, ...fields, pathHash, anchor },
      question: { kind, facts, files, scenario: this.scenarioAt(place) },
      reuse: isAlwaysAsked
        ? 'always-ask'
        : (this.run.settings.skipFreshPasses ?? this.run.defers)
          ? 'on'
          : 'off',
      siblings: attempt?.siblings,
    };
  }

  private scenarioAt(place: Place): Question['scenario'] {
    if (!('attempt' in place))
      return place.file ? { name: place.title, file: place.file, steps: [] } : undefined;
    const scenario = this.attempts.at(place)?.scenario;
    const steps = scenario?.steps.slice(0, place.step + 1) ?? [];
    return (
      scenario && {
        name: titleOf(scenario),
        ...(scenario.variant && { variant: scenario.variant }),
        file: scenario.file,
        line: steps.at(-1)?.line,
        steps: steps.map((step) => `${step.keyword} ${step.text}`.trim()),
      }
    );
  }
}
