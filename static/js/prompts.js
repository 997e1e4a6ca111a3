// Finds the prompts in the dock, and their controls. Focus, announcements and shortcuts share it.

window.Prompts = {
  all: () => Array.from(document.querySelectorAll("#prompts[data-prompt], #prompts [data-prompt]")),
  usable: (control) => control.isConnected && !control.disabled && control.getClientRects().length > 0,
  find: (selector, scope = document) => Array.from(scope.querySelectorAll(selector)).find(Prompts.usable),
  takesText: (element) => element.matches("textarea, select, input:not([type=checkbox], [type=radio])"),

  // The digits belong to the first prompt alone. A disabled choice keeps its number.
  choices: () => Array.from(Prompts.all()[0]?.querySelectorAll(".choices button") ?? []).slice(0, 9),
};
