import fs from 'node:fs';
import path from 'node:path';
import { TIMEOUT_NOTE_PREFIX } from '../../core/entries.js';
import { errorCode } from '../../core/errors.js';
import type { Origin } from '../../core/origin.js';
import type { ProjectPaths } from '../../core/project-paths.js';
import { type Answer, isAnswer, type Question, type Reply } from '../../core/question.js';
import { duration } from '../../core/text.js';
import { remove, writeJson } from '../../system/files.js';
import type { Terminal } from '../../system/terminal.js';
import { type Refusal, readResponse } from './answer.js';
import { staleCheckId } from './answer-rules.js';
import { type Adapter, pendingForm, WITHDRAWN } from './port.js';
import { showQuestion } from './question-view.js';
import { readResponseFile } from './response-file.js';

/** For file systems that send no change events. */
const POLL_MS = 40;

interface HandshakeOptions {
  paths: ProjectPaths;
  timeoutMs: number;
  terminal: Terminal;
  origin: Origin;
  /** The question is published again, with an error. */
  onRefusal(question: Question): void;
}

/** Calls back whenever the file may have changed. Returns the function that ends the watch. */
function watchFile(file: string, onChange: () => void): () => void {
  const timer = setInterval(onChange, POLL_MS);
  let watcher: fs.FSWatcher | undefined;
  try {
    watcher = fs
      .watch(path.dirname(file), (_event, name) => name === path.basename(file) && onChange())
      .on('error', () => {});
  } catch {
    // Polling covers it.
  }
  return () => {
    clearInterval(timer);
    watcher?.close();
  };
}

/** Asks through the pending file, and waits for the response file. */
export class HandshakeAdapter implements Adapter {
  private published: { expiresAt: string | null; error?: string } = { expiresAt: null };
  private heardFromSomeone = false;
  private nobodyIsThere = false;
  /** A question timed out or lost its asker, and its answer may still be on its way. */
  private lateAnswerPossible = false;
  private explained = false;

  constructor(private readonly options: HandshakeOptions) {}

  get instant(): boolean {
    return this.nobodyIsThere;
  }

  status() {
    return this.published;
  }

  async ask(question: Question, signal: AbortSignal): Promise<Reply> {
    const { paths, timeoutMs } = this.options;
    if (this.nobodyIsThere) {
      return {
        reason: 'timeout',
        why: `${TIMEOUT_NOTE_PREFIX}: not asked, because the first question of this run got no answer.`,
      };
    }
    remove(paths.response);
    this.published = { expiresAt: new Date(Date.now() + timeoutMs).toISOString() };
    writeJson(paths.pending, pendingForm(question, this.published));
    this.announce(question);

    const reply = await this.waitForResponse(question, signal);
    if (signal.reason === 'answered') this.heardFromSomeone = true;
    else if (!reply || !isAnswer(reply)) this.lateAnswerPossible = true;
    if (reply) return reply;
    this.nobodyIsThere = !this.heardFromSomeone;
    return {
      reason: 'timeout',
      why: `${TIMEOUT_NOTE_PREFIX}: no answer within ${duration(timeoutMs)}.`,
    };
  }

  withdraw(): void {
    remove(this.options.paths.pending);
    remove(this.options.paths.response);
  }

  /** Undefined when the time is up. */
  private waitForResponse(question: Question, signal: AbortSignal): Promise<Reply | undefined> {
    const cleanUps: (() => void)[] = [];
    return new Promise<Reply | undefined>((resolve, reject) => {
      const look = () => {
        try {
          const answer = this.takeResponse(question);
          if (answer) resolve(answer);
        } catch (error) {
          // Windows locks a file while it is being written.
          if (errorCode(error) !== 'EBUSY') reject(error);
        }
      };
      const timer = setTimeout(() => {
        look();
        resolve(undefined);
      }, this.options.timeoutMs);
      cleanUps.push(watchFile(this.options.paths.response, look), () => clearTimeout(timer));
      signal.addEventListener('abort', () => resolve(WITHDRAWN), { once: true });
    }).finally(() => {
      for (const cleanUp of cleanUps) cleanUp();
    });
  }

  private takeResponse(question: Question): Answer | undefined {
    const { paths, terminal, onRefusal } = this.options;
    const file = readResponseFile(paths.response);
    if (!file) return undefined;
    this.heardFromSomeone = true;
    const answer = 'refused' in file ? file : this.read(file.value, question);
    if (!('refused' in answer)) return answer;

    remove(paths.response);
    this.published = { ...this.published, error: answer.refused };
    writeJson(paths.pending, pendingForm(question, this.published));
    terminal.warn(`Answer refused. ${answer.refused}`);
    this.announce(question);
    onRefusal(question);
    return undefined;
  }

  private read(value: unknown, question: Question): Answer | Refusal {
    const { id, checkId } = (value ?? {}) as { id?: unknown; checkId?: unknown };
    if (question.rules?.needsId && !id) return { refused: staleCheckId(question) };
    if (this.lateAnswerPossible && !id && !checkId) {
      this.lateAnswerPossible = false;
      return {
        refused: `An earlier question timed out or was withdrawn, and this answer may have been for it. If it is for check ${question.checkId}, send it again.`,
      };
    }
    return readResponse(value, question, this.options.origin);
  }

  private announce(question: Question): void {
    const { terminal, paths, timeoutMs } = this.options;
    showQuestion(terminal, question);
    const choices = question.choices.map((choice) => choice.value).join('|');
    const lines = [
      `Waiting up to ${duration(timeoutMs)}. Answer with: cabinet-verify answer ${question.id} <${choices}> [notes]`,
    ];
    if (!this.explained) {
      lines.push(
        `Or read ${paths.pending}, and write {"id":"${question.id}","verdict":"${question.choices[0]?.value}","notes":"..."} to ${paths.response}`,
        question.kind === 'task'
          ? 'To run unattended, use `cabinet-verify tasks mode disabled`.'
          : 'To run unattended, set CABINET_VERIFY_AUTO_SKIP_HUMAN=1 (a smoke run), or pass --defer and answer later.',
      );
    }
    this.explained = true;
    terminal.text(lines.join('\n'), { lead: '    ', paint: terminal.c.dim });
  }
}
