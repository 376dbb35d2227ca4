import { setTimeout as sleep } from 'node:timers/promises';
import type { Origin } from '../../core/origin.js';
import type { Answer, Question, Reply } from '../../core/question.js';
import { mainView } from '../../core/view.js';
import { openInViewer } from '../../system/subprocess.js';
import type { Terminal } from '../../system/terminal.js';
import { type Refusal, readChoiceFor, readResponse } from './answer.js';
import { type Adapter, WITHDRAWN } from './port.js';
import { showChoices, showQuestion } from './question-view.js';

const CTRL_C = '\u0003';
/** Long enough for the terminal to hand over what was typed ahead. */
const DRAIN_MS = 40;

interface PromptOptions {
  stdin: NodeJS.ReadStream;
  terminal: Terminal;
  autoOpenScreenshots: boolean;
  reviewer: string | null;
  origin: Origin;
  /** Ctrl-C, or Ctrl-D and a terminal that has gone. Raw mode turns both into plain keys. */
  onLeave(how: 'interrupt' | 'end-of-input'): void;
}

/** Asks the person at the terminal. */
export class TerminalAdapter implements Adapter {
  constructor(private readonly options: PromptOptions) {}

  async ask(question: Question, signal: AbortSignal): Promise<Reply> {
    const { terminal, autoOpenScreenshots } = this.options;
    const { default: prompts } = await import('prompts');
    await this.discardTypedAhead();
    if (signal.aborted) return WITHDRAWN;
    const picture = mainView(question.views);
    if (autoOpenScreenshots && picture) openInViewer(picture.path);
    terminal.line();
    showQuestion(terminal, question);
    showChoices(terminal, question);
    for (;;) {
      const answer = await this.readAnswer(question, (message) =>
        this.readLine(prompts, message, signal),
      );
      if (!answer) return WITHDRAWN;
      if (!('refused' in answer)) return answer;
      terminal.text(answer.refused, { lead: '  ! ', paint: terminal.c.yellow });
    }
  }

  private async readAnswer(
    question: Question,
    readLine: (message: string) => Promise<string | undefined>,
  ): Promise<Answer | Refusal | undefined> {
    const typed = await readLine(
      `${question.choices.map((choice) => choice.key).join('/')}, then any note`,
    );
    if (typed === undefined) return undefined;
    const read = readChoiceFor(typed, question);
    if ('refused' in read) return read;
    const { followUp, needsNote } = read.choice;
    const prompt = followUp?.prompt ?? needsNote;
    const notes = read.notes || !prompt ? read.notes : (await readLine(prompt))?.trim();
    if (notes === undefined) return undefined;
    // A lone "b" at the note's prompt is a change of mind, not a reason to continue.
    const asChoice = read.notes ? undefined : readChoiceFor(notes, question);
    const changedMind = asChoice && 'choice' in asChoice && !asChoice.notes;
    if (changedMind || (!notes && followUp?.required)) return { refused: 'Nothing was recorded.' };
    const { reviewer, origin } = this.options;
    return readResponse({ verdict: read.choice.value, notes, reviewer }, question, origin);
  }

  /** A key that was pressed before the question appeared cannot be an answer to it. */
  private async discardTypedAhead(): Promise<void> {
    const { stdin, onLeave } = this.options;
    const discard = (chunk: Buffer | string) => chunk.includes(CTRL_C) && onLeave('interrupt');
    if (stdin.readableEnded || stdin.destroyed) return onLeave('end-of-input');
    stdin.setRawMode(true).on('data', discard).resume();
    await sleep(DRAIN_MS);
    stdin.off('data', discard).pause().setRawMode(false);
  }

  /** Undefined when the person has left or the question was withdrawn. */
  private async readLine(
    prompts: typeof import('prompts'),
    message: string,
    signal: AbortSignal,
  ): Promise<string | undefined> {
    const { stdin, terminal, onLeave } = this.options;
    let cancelled = false;
    let leaving: 'interrupt' | 'end-of-input' | undefined;
    const onKey = (_text: string, key: { ctrl?: boolean; name?: string }) => {
      if (key.name === 'escape') cancelled = true;
      if (key.ctrl && key.name === 'c') leaving = 'interrupt';
      if (key.ctrl && key.name === 'd') leaving = 'end-of-input';
    };
    // Escape is the one key that closes a prompt and means nothing else.
    const close = () => stdin.emit('keypress', '', { name: 'escape' });
    const onEnd = () => {
      leaving = 'end-of-input';
      close();
    };
    if (signal.aborted) return undefined;
    const release = terminal.hold();
    stdin.on('keypress', onKey).on('end', onEnd).on('error', onEnd);
    signal.addEventListener('abort', close);
    try {
      const { text } = await prompts({
        type: 'text',
        name: 'text',
        message,
        stdin,
        stdout: terminal.promptStream(),
      });
      if (leaving) onLeave(leaving);
      if (leaving || signal.aborted) return undefined;
      return cancelled ? '' : String(text ?? '');
    } finally {
      signal.removeEventListener('abort', close);
      stdin.off('keypress', onKey).off('end', onEnd).off('error', onEnd).pause();
      release();
    }
  }
}
