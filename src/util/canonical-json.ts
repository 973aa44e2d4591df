/** One spelling for all JSON texts that mean the same. */

/** A string, with its colon if it is a key; a bracket; or any other value. Commas and spacing are skipped. */
const TOKEN = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[{}[\]]|[^\s"{}[\],]+/g;

interface Member {
  key: string;
  text: string;
}

/** For a stable sort, so that the values of a repeated key keep their order. */
export const byKey = (a: { key: string }, b: { key: string }): number =>
  Number(a.key > b.key) - Number(a.key < b.key);

/**
 * Throws if the text is not JSON. Works on tokens, because parsed values have lost the digits of long numbers and
 * all but the last of a repeated key. The result is for hashing, and is not JSON. Stored hashes depend on it.
 */
export function canonicalJson(json: string): string {
  JSON.parse(json);
  const openObjects: { owner: Member; members: Member[] }[] = [];
  let current: Member = { key: "", text: "" };
  for (const [token, quoted, colon] of json.matchAll(TOKEN)) {
    const text = quoted ? JSON.stringify(JSON.parse(quoted)) : token;
    if (colon) {
      current = { key: text, text: `${text}:` };
      openObjects.at(-1)?.members.push(current);
    } else if (token === "{") {
      openObjects.push({ owner: current, members: [] });
    } else if (token === "}") {
      const { owner, members } = openObjects.pop() as (typeof openObjects)[number];
      current = owner;
      // Not `join`, which would copy the text again at every level of nesting.
      current.text += `${members.sort(byKey).reduce((all, member) => all + member.text, "{")}}`;
    } else {
      current.text += `${text} `;
    }
  }
  return current.text;
}
