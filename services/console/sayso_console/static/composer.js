// The message box: `@` lists the agents, and `/` the skills that this user may use with the chosen agent.
"use strict";

(() => {
  const form = document.getElementById("composer");
  if (!form) return;
  const { input, agent, planMode } = form.elements;
  const [picker, choices, chosen] = ["picker", "choices", "chosen"].map((id) => document.getElementById(id));
  const skillsByAgent = new Map();
  const MOST_SHOWN = 50;

  function skillsOf(name) {
    const load = async () => {
      const response = await sayso.ask(`${form.dataset.picker}?${new URLSearchParams({ agent: name })}`);
      if (!response.ok) throw new Error(response.statusText);
      return [...sayso.parse(await response.text()).querySelectorAll("li")];
    };
    if (!skillsByAgent.has(name)) skillsByAgent.set(name, load().catch(() => void skillsByAgent.delete(name)));
    return skillsByAgent.get(name);
  }

  const mention = () => /(?<=^|\s)([@/])([^\s@/]*)$/.exec(input.value.slice(0, input.selectionStart));
  const current = () => choices.querySelector('[aria-selected="true"]');

  function highlight(option) {
    current()?.removeAttribute("aria-selected");
    input.removeAttribute("aria-activedescendant");
    if (!option) return;
    option.ariaSelected = "true";
    input.setAttribute("aria-activedescendant", option.id);
    option.scrollIntoView({ block: "nearest" });
  }

  function close() {
    highlight(null);
    picker.hidden = true;
  }

  async function suggest() {
    const [typed, sign, word] = mention() ?? [];
    if (!typed) return close();
    const offered = sign === "@" ? [...document.getElementById("agents").content.children] : await skillsOf(agent.value);
    if (mention()?.[0] !== typed) return;
    const fitting = (offered ?? []).filter(({ dataset }) => dataset.handle.includes(word.toLowerCase().replaceAll("_", "-")));
    choices.replaceChildren(...fitting.slice(0, MOST_SHOWN).map((option) => option.cloneNode(true)));
    choices.hidden = !fitting.length;
    const none = sign === "@" ? "No such agent." : `No such skill for you and ${agent.value}.`;
    picker.lastElementChild.textContent = !offered ? "The skills could not be loaded." : fitting.length ? "" : none;
    picker.hidden = false;
    highlight(choices.firstElementChild);
  }

  function choose(option) {
    const found = mention();
    if (found) input.setRangeText("", found.index, input.selectionStart, "end");
    if (option.dataset.agent) {
      agent.value = option.dataset.agent;
      fitAgent();
    } else if (!chosen.querySelector(`[data-chosen="${option.dataset.skill}"]`)) {
      chosen.append(option.querySelector("template").content.cloneNode(true));
    }
    close();
    input.focus();
  }

  async function fitAgent() {
    const { plans } = agent.selectedOptions[0].dataset;
    if (plans !== "yes" || planMode.disabled) planMode.checked = plans === "always";
    planMode.disabled = plans !== "yes";
    const allowed = chosen.children.length && (await skillsOf(agent.value));
    for (const chip of allowed ? [...chosen.children] : []) {
      if (allowed.some(({ dataset }) => dataset.skill === chip.dataset.chosen)) continue;
      sayso.toast(`${agent.value} cannot use ${chip.textContent.trim()}.`);
      chip.remove();
    }
  }

  input.addEventListener("input", suggest);
  input.addEventListener("keydown", (event) => {
    const option = picker.hidden ? null : current();
    const enter = event.key === "Enter" && !event.shiftKey;
    if (event.isComposing) return;
    if (event.key === "Escape") close();
    else if (option && event.key === "ArrowDown") highlight(option.nextElementSibling ?? choices.firstElementChild);
    else if (option && event.key === "ArrowUp") highlight(option.previousElementSibling ?? choices.lastElementChild);
    else if (option && (enter || event.key === "Tab")) choose(option);
    else if (enter && matchMedia("(hover: hover), (pointer: none)").matches) form.requestSubmit();
    else return;
    event.preventDefault();
  });
  agent.addEventListener("change", fitAgent);
  document.addEventListener("click", ({ target }) => {
    if (target.closest("#choices li")) return choose(target.closest("li"));
    if (target.closest("#chosen button")) {
      target.closest(".chip").remove();
      input.focus();
    }
    if (!target.closest("#add-skill")) return close();
    input.focus();
    if (mention()?.[1] !== "/") {
      const gap = /\S$/.test(input.value.slice(0, input.selectionEnd)) ? " " : "";
      input.setRangeText(`${gap}/`, input.selectionEnd, input.selectionEnd, "end");
    }
    suggest();
  });

  fitAgent();
  if (matchMedia("(hover: hover)").matches) input.focus();
  scrollTo(0, document.documentElement.scrollHeight);
})();
