// On a narrow screen the mix is a sheet. While it is open, what lies behind it takes no tap and no focus.

import { find } from "./dom.js";

const narrow = matchMedia("not all and (min-width: 56rem)");

export class Sheet {
  private isOpen = false;
  /** Where the focus was before it was brought to a slider. */
  private opener: Element | null = null;

  constructor() {
    find("mix-toggle").onclick = () => this.setOpen(!this.isOpen);
    find("backdrop").onclick = () => this.setOpen(false);
    narrow.onchange = () => this.setOpen(false);
    document.addEventListener("keydown", ({ key }) => key === "Escape" && this.setOpen(false));
    // What unfolds at the foot of the sheet would stay out of sight.
    const reveal = ({ target }: Event): void => {
      if (target instanceof HTMLDetailsElement && target.open)
        target.scrollIntoView({ block: "nearest" });
    };
    find("mix").addEventListener("toggle", reveal, { capture: true });
  }

  setOpen(isOpen: boolean): void {
    const covers = isOpen && narrow.matches;
    this.isOpen = isOpen;
    find("mix").classList.toggle("open", isOpen);
    find("mix-toggle").setAttribute("aria-expanded", `${isOpen}`);
    find("backdrop").hidden = !covers;
    for (const id of ["browse", "saved"]) find(id).inert = covers;
    if (isOpen) return;
    const back =
      this.opener instanceof HTMLElement && this.opener.isConnected
        ? this.opener
        : find("mix-toggle");
    if (find("mix").contains(document.activeElement)) back.focus({ preventScroll: true });
    this.opener = null;
  }

  /** Opens it on this control. Escape leads back. */
  lead(control: HTMLElement): void {
    this.opener = document.activeElement;
    this.setOpen(true);
    control.focus();
    control.closest("li")?.scrollIntoView({ block: "nearest" });
  }
}
