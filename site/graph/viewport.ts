import type { Point } from "./layout/problem.js";

const margin = 16;
const [minScale, maxScale] = [0.02, 4];

/** A graph that nobody has moved is fitted between these scales, so that it stays readable and never looks blown up. */
const [minRestingScale, maxRestingScale] = [0.55, 1.15];

/** A press that moves less than this many pixels is a click. */
const dragThreshold = 4;

/** Pans and zooms the content of an SVG element by mouse, wheel and touch. */
export class Viewport {
  /** Whether the last press was a drag, and so no click. */
  dragged = false;
  private readonly frame: SVGSVGElement;
  private readonly content: SVGGElement;
  private readonly pointers = new Map<number, Point>();
  private size = { width: 0, height: 0 };
  private contentSize = { width: 1, height: 1 };
  private camera = { x: 0, y: 0, scale: 1 };
  private resting = true;

  constructor(frame: SVGSVGElement, content: SVGGElement) {
    this.frame = frame;
    this.content = content;
    frame.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    frame.addEventListener("pointerdown", (event) => {
      this.dragged = false;
      if (event.button === 0) this.pointers.set(event.pointerId, [event.clientX, event.clientY]);
    });
    frame.addEventListener("pointermove", (event) => this.drag(event));
    for (const name of ["pointerup", "pointercancel", "pointerleave"] as const) {
      frame.addEventListener(name, (event) => this.pointers.delete(event.pointerId));
    }
    new ResizeObserver(([entry]) => {
      if (!entry?.contentRect.width) return;
      this.size = entry.contentRect;
      if (this.resting) this.fitWithin(minRestingScale, false);
    }).observe(frame);
  }

  /** Takes the size of new content. It is fitted, unless the user has moved the view and it shows the same subject. */
  setContent(size: { width: number; height: number }, newSubject: boolean): void {
    this.contentSize = size;
    this.resting ||= newSubject;
    if (this.resting) this.fitWithin(minRestingScale, !newSubject);
  }

  /** Shows the whole content. */
  fit(): void {
    this.fitWithin(minScale, true);
    this.resting = this.camera.scale >= minRestingScale;
  }

  /** Zooms around a point of the frame, by default its middle. */
  zoom(factor: number, [aroundX, aroundY]: Point = [this.size.width / 2, this.size.height / 2], glide = true): void {
    const { x, y, scale } = this.camera;
    const ratio = Math.min(Math.max(scale * factor, minScale), maxScale) / scale;
    this.resting = false;
    this.moveTo(aroundX - (aroundX - x) * ratio, aroundY - (aroundY - y) * ratio, scale * ratio, glide);
  }

  /** Centres a point of the content, unless it is in sight. */
  reveal([pointX, pointY]: Point): void {
    const { x, y, scale } = this.camera;
    const { width, height } = this.size;
    const inside = (position: number, extent: number): boolean => position > 1.5 * margin && position < extent - 1.5 * margin;
    if (inside(x + pointX * scale, width) && inside(y + pointY * scale, height)) return;
    this.moveTo(width / 2 - pointX * scale, height / 2 - pointY * scale, scale, true);
  }

  private fitWithin(leastScale: number, glide: boolean): void {
    const { size, contentSize } = this;
    const whole = Math.min((size.width - 2 * margin) / contentSize.width, (size.height - 2 * margin) / contentSize.height);
    const scale = Math.min(Math.max(whole, leastScale), maxRestingScale);
    const top = Math.max((size.height - contentSize.height * scale) / 2, margin);
    this.moveTo((size.width - contentSize.width * scale) / 2, top, scale, glide);
  }

  private moveTo(x: number, y: number, scale: number, glide: boolean): void {
    this.camera = { x, y, scale };
    this.content.classList.toggle("gliding", glide);
    this.content.style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
  }

  private inFrame([x, y]: Point): Point {
    const { left, top } = this.frame.getBoundingClientRect();
    return [x - left, y - top];
  }

  private wheel(event: WheelEvent): void {
    // On a page that scrolls, the wheel is the page's until the reader has turned to the graph.
    const { scrollHeight, clientHeight } = document.documentElement;
    if (scrollHeight > clientHeight && !event.ctrlKey && !this.frame.matches(":focus")) return;
    event.preventDefault();
    // Browsers report a pinch on a touchpad as a wheel with Ctrl held, in much smaller steps.
    const rate = event.ctrlKey ? 0.01 : 0.002;
    this.zoom(Math.exp(-event.deltaY * rate), this.inFrame([event.clientX, event.clientY]), false);
  }

  private drag({ pointerId, clientX, clientY }: PointerEvent): void {
    const last = this.pointers.get(pointerId);
    if (!last) return;
    const [dx, dy] = [clientX - last[0], clientY - last[1]];
    if (!this.dragged && Math.hypot(dx, dy) < dragThreshold) return;
    this.dragged = true;
    this.resting = false;
    this.frame.setPointerCapture(pointerId);
    this.pointers.set(pointerId, [clientX, clientY]);
    const other = [...this.pointers].find(([id]) => id !== pointerId)?.[1];
    if (other) {
      const spread = (x: number, y: number): number => Math.max(Math.hypot(x - other[0], y - other[1]), 1);
      this.zoom(spread(clientX, clientY) / spread(...last), this.inFrame(other), false);
    } else {
      this.moveTo(this.camera.x + dx, this.camera.y + dy, this.camera.scale, false);
    }
  }
}
