// Reads what a link does from its label or its address.

const SIGN_OUT =
  /\b((log|sign) ?(out|off)|end session|abmelden|ausloggen|d[eé]connexion|d[eé]connecter|cerrar sesi[oó]n|salir|sair|esci|uitloggen|wyloguj)\b|выйти|выход|退出|登出|ログアウト|로그아웃/;

/** `/deleteUser_now` as `delete user now`. */
export function wordsOf(text: string): string {
  return text
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();
}

/** A long label is a title, as in "How to delete an account", so only its start says what it does. */
export const openingWords = (label: string): string => wordsOf(label).split(' ', 3).join(' ');

export const isSignOut = (text: string): boolean => SIGN_OUT.test(wordsOf(text));
