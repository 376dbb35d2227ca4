import { holdsAnswers, readAnswers } from '../answers/read-text.js';
import { MOST_COMMENT_CHARACTERS } from '../answers/text.js';
import { isUserError } from '../core/errors.js';
import { memoize } from '../core/memoize.js';
import { quoted } from './comments.js';
import type { Comment, Repository } from './repository.js';
import type { Submission } from './sign-off.js';

export interface Rejection {
  comment: Comment;
  /** As Markdown. */
  reason: string;
}

async function read(
  repository: Repository,
  comment: Comment,
  login: string,
): Promise<Submission | Rejection> {
  // Whoever has write access can edit anybody's comment, and it keeps its author's name.
  if (await repository.wasEdited(comment))
    return { comment, reason: 'The comment was edited. Paste the answers as a new comment.' };
  if ([...comment.body].length > MOST_COMMENT_CHARACTERS)
    return { comment, reason: 'The comment is too long. Answer fewer questions at a time.' };
  try {
    return { comment, login, texts: readAnswers(comment.body, 'comment') };
  } catch (error) {
    if (isUserError(error)) return { comment, reason: quoted(error.message, 600) };
    throw error;
  }
}

/**
 * Every comment with answers that has not been dealt with, and not only the one that started this
 * job: GitHub drops a job that waits in line when another joins it.
 */
export async function newSubmissions(repository: Repository, comments: readonly Comment[]) {
  const mayWrite = memoize((login) => repository.mayWrite(login));
  const accepted: Submission[] = [];
  const rejected: Rejection[] = [];
  for (const comment of comments) {
    const { user, body } = comment;
    if (user?.type !== 'User' || !holdsAnswers(body) || (await repository.isDealtWith(comment)))
      continue;
    const result = (await mayWrite(user.login))
      ? await read(repository, comment, user.login)
      : { comment, reason: 'Only someone with write access to this repository can sign off.' };
    if ('reason' in result) rejected.push(result);
    else accepted.push(result);
  }
  return { accepted, rejected };
}
