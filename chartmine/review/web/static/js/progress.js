// The counts in the page's header.

import { h, put } from "./dom.js";
import { count } from "./words.js";

export function showProgress({ mine, done, left, disputed, lead, trouble }) {
  put(
    document.getElementById("progress"),
    h("span", {}, h("strong", {}, count(mine)), " by you"),
    h("progress", { value: done, max: done + left || 1, "aria-label": "Done by everyone", title: `${count(done)} done by everyone` }),
    h("span", {}, h("strong", {}, count(left)), " left"),
    trouble && h("span", { class: "tag warn", title: trouble }, "Saved here, not yet in the lake"),
  );
  const link = document.querySelector('nav a[href="#/adjudicate"]');
  link.hidden = !lead;
  put(link, "Adjudicate", disputed > 0 && h("span", { class: "tag warn" }, count(disputed)));
}
