// Whether an entry is about a path. The rule is that of memtoad/recall/paths.py and
// memtoad/text/globs.py, though letter case never counts here. Braces are already expanded.
"use strict";

// In a pattern's name: an escaped character, a set in brackets, or any other character.
const NAME_PART = /\\.|\[[!^]?.[^\]]*\]|./gsu;

/** `typed` could be a file or a folder, unless it ends in a slash. */
function isAbout(claims, typed) {
  const path = fromRoot(comparable(typed).replaceAll("\\", "/"));
  if (path === "" || path === ".") return true;
  const readings = path.endsWith("/") ? [path] : [path, `${path}/`];
  return claims.some((claim) => readings.some((reading) => holdsFor(claim, reading)));
}

/** Return the numbers of the entries that are about a file of this name, in whatever folder. */
function aboutFilesNamed(nameGroups, typed) {
  const name = crc32(comparable(typed));
  return new Set(nameGroups.find((group) => group.names.includes(name))?.entries);
}

function crc32(text) {
  let crc = ~0;
  for (const byte of new TextEncoder().encode(text)) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc >>> 0;
}

function comparable(text) {
  return text.trim().normalize("NFC").toLowerCase();
}

function fromRoot(path) {
  return path.replace(/^(\.\/)?\/*/, "");
}

function holdsFor(claim, path) {
  const pattern = comparable(claim.pattern);
  if (claim.exclusions.some((exclusion) => globMatches(comparable(exclusion), path))) return false;
  if (path.endsWith("/") && fromRoot(pattern).startsWith(path)) return true;
  if (pattern.endsWith(`/${path}`)) return true; // people type a file's name without its folders
  if (claim.applies) return globMatches(pattern, path);
  return cites(pattern, path.replace(/\/$/, ""));
}

/** Prose often leaves out the first folders of a path, so a citation may start anywhere. */
function cites(citation, path) {
  if (!citation.endsWith("/")) return `/${path}`.endsWith(`/${citation}`);
  if (citation.split("/").length === 2) return false; // a lone folder such as `src/` is too broad
  return `/${path}/`.includes(`/${citation}`);
}

/** Whether a pattern matches `path`, or a folder that holds it. */
function globMatches(pattern, path) {
  if (pattern === "") return false;
  const parts = pattern.split("/").filter((part) => part !== "" && part !== ".");
  const isBareName = parts.length > 0 && !/\/[^/]/.test(pattern);
  if (isBareName) parts.unshift("**"); // it matches at any depth
  if (parts.at(-1) === "**") parts[parts.length - 1] = "*"; // it needs something inside
  const names = path.split("/");
  if (pattern.endsWith("/")) names.pop(); // it means a folder, which a file's own name is not
  return lengthsMatched(parts, names, "**", nameFits).length > 0;
}

function nameFits(part, name) {
  if (part === name) return true; // web frameworks have folders such as `[id]`
  const characters = [...name];
  const lengths = lengthsMatched(part.match(NAME_PART), characters, "*", characterFits);
  return lengths.includes(characters.length);
}

function characterFits(part, character) {
  if (part === "?" || part === character || part === `\\${character}`) return true;
  const set = /^\[([!^]?)(.+)\]$/su.exec(part);
  if (!set) return false;
  const ranges = [...set[2].matchAll(/(.)(?:-(.))?/gsu)];
  const isListed = ranges.some(([, low, high]) => low <= character && character <= (high ?? low));
  return set[1] ? !isListed : isListed;
}

/**
 * Return how many of the first items the parts can use up, in ascending order. Following every
 * way at once keeps the time low, where a regular expression could run away on the diary's text.
 */
function lengthsMatched(parts, items, star, fits) {
  let lengths = [0];
  for (const part of parts) {
    if (part === star) {
      const least = lengths[0];
      lengths = Array.from({ length: items.length - least + 1 }, (_, more) => least + more);
    } else {
      const fitting = lengths.filter((at) => at < items.length && fits(part, items[at]));
      lengths = fitting.map((at) => at + 1);
    }
    if (lengths.length === 0) break;
  }
  return lengths;
}
