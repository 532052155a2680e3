// Posts forms without leaving the page, so that a refusal never costs what was typed.
"use strict";

(() => {
  function complain(form, message) {
    const problem = Object.assign(document.createElement("p"), { className: "problem", textContent: message });
    problem.setAttribute("role", "alert");
    form.append(problem);
    problem.scrollIntoView({ block: "nearest" });
  }

  async function post(form, submitter) {
    const region = form.closest("[data-live]");
    const fields = new FormData(form, submitter);
    // A field named "action" hides the form's property of that name.
    const address = submitter?.getAttribute("formaction") ?? form.getAttribute("action");
    const body = form.enctype === "multipart/form-data" ? fields : new URLSearchParams(fields);
    const response = await sayso.ask(address, { method: "POST", body });
    if (response.ok && response.headers.get("Content-Type").startsWith("text/html")) {
      const main = sayso.parse(await response.text()).querySelector("main");
      document.querySelector("main").replaceWith(main);
      (main.querySelector("[data-select]") ?? main).focus();
      return sayso.paint();
    }
    const { error, location: next, notice } = await response.json();
    if (error && !(region && response.status === 409)) return complain(form, error.message);
    if (region) {
      if (error || notice) sayso.toast(error?.message ?? notice);
      await Promise.all([sayso.refresh(region, true), sayso.refresh(document.getElementById("waiting"))]);
      if (!form.isConnected) {
        region.tabIndex = -1;
        region.focus({ preventScroll: true });
      }
      return;
    }
    if (notice) sessionStorage.setItem("notice", notice);
    location.assign(next);
  }

  document.addEventListener("submit", async (event) => {
    const form = event.target;
    if (form.method !== "post") return;
    event.preventDefault();
    if (form.ariaBusy || (form.dataset.confirm && !confirm(form.dataset.confirm))) return;
    form.ariaBusy = "true";
    form.querySelector(".problem")?.remove();
    try {
      await post(form, event.submitter);
    } catch {
      complain(form, "No answer came from sayso. Check your connection, and try again.");
    } finally {
      form.ariaBusy = null;
    }
  });

  // The second half of a double click could land on the card that the first half brought up.
  document.addEventListener("click", (event) => {
    if (event.detail > 1 && event.target.closest(".decisions button")) event.preventDefault();
  });

  // Amending: typing a value pins it, and a changed field shows what it was.
  document.addEventListener("input", ({ target }) => {
    const field = target.closest("[data-amend] .field");
    if (!field) return;
    const [value, mode] = field.querySelectorAll("input, textarea, select");
    if (target === value) mode.value = "pinned";
    const changed = (control) =>
      control.options ? !control.selectedOptions[0].defaultSelected : control.value !== control.defaultValue;
    field.querySelector(".was").hidden = !changed(value) && !changed(mode);
  });

  document.addEventListener("focusin", ({ target }) => target.matches("[data-select]") && target.select());

  const notice = sessionStorage.getItem("notice");
  sessionStorage.removeItem("notice");
  if (notice) sayso.toast(notice);
})();
