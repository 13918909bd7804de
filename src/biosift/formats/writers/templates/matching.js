"use strict";
// Return a global RegExp for a word or phrase, or null if none was typed. It follows the rules of
// text/selection.py: whole words in any case, with any hyphen. A * at either end lifts "whole".
function wordPattern(typed) {
  const phrase = typed.trim();
  const words = phrase.replace(/^\*+|\*+$/g, "").split(/\s+/).filter(Boolean);
  if (!/[^*\s]/.test(phrase)) return null;
  const hyphen = "[-\u2010-\u2015\u2212]";
  const letter = "[\\p{L}\\p{N}]";
  const body = words
    .map((word) => word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(RegExp(hyphen, "g"), hyphen))
    .join("\\s+");
  const before = RegExp(`^${letter}`, "u").test(phrase) ? `(?<!${letter})` : "";
  const after = RegExp(`${letter}$`, "u").test(phrase) ? `(?!${letter})` : "";
  return RegExp(before + body + after, "giu");
}
