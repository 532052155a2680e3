// `sayso up` prints a link with the key in its fragment, which a browser sends to no server.
"use strict";

function signInFromLink() {
  const given = new URLSearchParams(location.hash.slice(1));
  if (!given.has("key")) return;
  history.replaceState(null, "", location.pathname + location.search);
  const form = document.getElementById("sign-in");
  form.elements.workspace.value = given.get("workspace") ?? form.elements.workspace.value;
  form.elements.key.value = given.get("key");
  form.requestSubmit();
}

addEventListener("hashchange", signInFromLink);
signInFromLink();
