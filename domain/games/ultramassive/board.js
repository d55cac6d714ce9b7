// The hand lies below the black hole. Once a card is played, bring its targets back into view.
let cardPlayed = false;

document.addEventListener("click", (event) => {
  cardPlayed = Boolean(event.target.closest(".um-card.um-live"));
});

document.addEventListener("drawn", () => {
  if (!cardPlayed || !document.querySelector(".um-now")) return;
  cardPlayed = false;
  const behavior = matchMedia("(prefers-reduced-motion)").matches ? "auto" : "smooth";
  document.querySelector(".um-mine .um-sky").scrollIntoView({ behavior, block: "nearest" });
});
