// The offline page stands at the address that failed, so a reload is a retry.
"use strict";

async function retry() {
  const answer = await fetch("/healthz", { cache: "no-store", signal: AbortSignal.timeout(5000) }).catch(() => null);
  if (!answer?.ok) return;
  if (location.pathname === "/offline/") location.replace("/");
  else location.reload();
}

setInterval(() => document.hidden || retry(), 3000);
addEventListener("online", retry);
document.getElementById("retry").addEventListener("click", () => location.reload());
