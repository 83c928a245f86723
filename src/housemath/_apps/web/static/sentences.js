// The library's English sentences in another language, by matching them against a phrase book.
//
// A phrase has no full stop. Its slots are named by their kind, with a digit where one repeats:
//   {n} a number, {p} another phrase, and, left as they are, {w} a word, {q} something in quotes
//   and {t} any text within the sentence.
// The first phrase that fits is used, so the most general come last.

const KINDS = {
  n: String.raw`-?\d(?:[\d,.]*\d)?%?`,
  q: String.raw`'[^']*'|"[^"]*"`,
  w: String.raw`[\w-]+`,
  t: String.raw`(?:(?!\. ).)+?`,
  p: ".+?",
};
const SLOT = /\{([nqwtp]\d?)\}/g;
const LONGEST = 600;

function pattern(phrase) {
  const literal = (text) => text.replace(/[^\w\s]/g, "\\$&");
  const piece = (text, i) => (i % 2 ? `(?<${text}>${KINDS[text[0]]})` : literal(text));
  return new RegExp(`^${phrase.split(SLOT).map(piece).join("")}$`, "i");
}

/** Gives a function that translates a text, or returns null if the book lacks any part of it. */
export function translator(book, writeNumber) {
  const phrases = Object.entries(book).map(([from, to]) => [pattern(from), to]);
  const cache = new Map();

  function applyFirstMatch(text) {
    for (const [from, to] of phrases) {
      const match = from.exec(text);
      if (!match) continue;
      const slots = { ...match.groups };
      const filled = Object.entries(slots).every(([name, part]) => {
        const write = { n: writeNumber, p: phrase }[name[0]] ?? String;
        return (slots[name] = write(part)) !== null;
      });
      if (filled) return to.replace(SLOT, (_, name) => slots[name]);
    }
    return null;
  }

  function phrase(text) {
    if (!cache.has(text)) cache.set(text, applyFirstMatch(text));
    const translated = cache.get(text);
    return translated && /^[^a-z]/.test(text)
      ? translated[0].toUpperCase() + translated.slice(1)
      : translated;
  }

  return (text) => {
    const translated = text.length <= LONGEST ? phrase(text.replace(/\.$/, "")) : null;
    return translated && translated + (text.endsWith(".") ? "." : "");
  };
}
