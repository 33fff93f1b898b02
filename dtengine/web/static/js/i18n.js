// The page's own sentences, which the server translates.

let phrases = {};

export const say = (key) => phrases[key] ?? "";

export function setLanguage(language, translated) {
  phrases = translated;
  document.documentElement.lang = language;
  for (const each of document.querySelectorAll("[data-say]"))
    each.textContent = say(each.dataset.say);
  for (const each of document.querySelectorAll("[data-label]")) {
    each.ariaLabel = say(each.dataset.label);
    if (each.matches("button, select")) each.title = each.ariaLabel;
  }
}
