const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/[\s-]+/g, " ");
const box = document.getElementById("search");
const articles = [...document.querySelectorAll("article")].map((element) => [element, plain(element.textContent)]);

function search() {
  const words = plain(box.value).split(" ").filter(Boolean);
  let found = 0;
  for (const [element, text] of articles) {
    element.hidden = !words.every((word) => text.includes(word));
    found += !element.hidden;
  }
  document.getElementById("found").textContent = words.length ? `${found} of ${articles.length}` : "";
}

box.addEventListener("input", search);
for (const button of document.querySelectorAll(".bars button")) {
  button.addEventListener("click", () => {
    box.value = [...button.children].map((phrase) => phrase.textContent).join(" ");
    search();
    document.getElementById("documents").scrollIntoView();
  });
}
