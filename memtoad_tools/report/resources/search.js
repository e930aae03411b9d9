// Whether a text holds what was typed into the search.

// Only scripts with capitals are sure to part their words by spaces. Chinese and Thai have none, and
// Arabic joins its article to the word, so what is typed in those may begin anywhere.
const WORD_PART = "[\\p{Lu}\\p{Ll}\\p{N}]";
const isWordPart = (character) => new RegExp(WORD_PART, "u").test(character);

function searchable(text) {
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f\u05b0-\u05bd\u05c1\u05c2\u064b-\u0652]/g, "") // accents, and vowel points
    .replace(/[‘’ʼ]/g, "'")
    .replace(/[“”„]/g, '"')
    .toUpperCase(); // in which ß is SS, and both sigmas are one
}

/** Return a pattern for each word and each quoted phrase. A quote that is still open ends nothing. */
function searchPatterns(typed) {
  const terms = [...searchable(typed).matchAll(/"([^"]*)("?)|[^\s"]+/g)];
  return terms
    .map(([word, phrase, closed]) => [[...(phrase ?? word).trim()], closed])
    .filter(([characters]) => characters.length > 0)
    .map(([characters, closed]) => termPattern(characters, closed));
}

function termPattern(characters, isWhole) {
  const parts = characters.map((character) => character.replace(/[\\^$.*+?()[\]{}|]/, "\\$&"));
  // Looking back only once the first letter is found is much quicker than doing so everywhere.
  if (isWordPart(characters[0])) parts[0] += `(?<!${WORD_PART}.)`;
  if (isWhole && isWordPart(characters.at(-1))) parts.push(`(?!${WORD_PART})`);
  return new RegExp(parts.join("").replace(/\s+/g, "[\\s-]+"), "u");
}
