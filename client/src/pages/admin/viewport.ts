import { clamp, type Point, type Rect } from '#shared/world/geometry';

const MARGIN = 40;
const MOST_ZOOM = 12;
const LEAST_ZOOM = 0.002;
/** A press that moves further than this is a drag, and no click. */
const DRAG_PIXELS = 4;

/** Pans and zooms an SVG. */
export class Viewport {
  readonly #svg: SVGSVGElement;
  #centre: Point = { x: 0, y: 0 };
  /** Pixels of the screen to each unit of the map. */
  #zoom = 1;

  constructor(svg: SVGSVGElement) {
    this.#svg = svg;
    let dragged = 0;
    new ResizeObserver(() => this.#apply()).observe(svg);
    svg.addEventListener('pointerdown', () => {
      dragged = 0;
    });
    svg.addEventListener('pointermove', ({ buttons, movementX, movementY, pointerId }) => {
      if (buttons !== 1) return;
      dragged += Math.hypot(movementX, movementY);
      // The click then goes to the SVG itself, and not to a scene.
      if (dragged > DRAG_PIXELS) svg.setPointerCapture(pointerId);
      this.#pan(-movementX, -movementY);
    });
    const onWheel = (event: WheelEvent) => {
      event.preventDefault();
      const { x, y, width, height } = svg.getBoundingClientRect();
      const [dx, dy] = [event.clientX - x - width / 2, event.clientY - y - height / 2];
      this.#pan(dx, dy);
      this.zoomBy(Math.exp(-event.deltaY / 500));
      this.#pan(-dx, -dy);
    };
    svg.addEventListener('wheel', onWheel, { passive: false });
  }

  fit({ x, y, width, height }: Rect): void {
    const { clientWidth, clientHeight } = this.#svg;
    this.#centre = { x: x + width / 2, y: y + height / 2 };
    this.#zoom = Math.min((clientWidth - 2 * MARGIN) / width, (clientHeight - 2 * MARGIN) / height);
    this.zoomBy(1);
  }

  zoomBy(factor: number): void {
    this.#zoom = clamp(this.#zoom * factor, LEAST_ZOOM, MOST_ZOOM);
    this.#apply();
  }

  #pan(dx: number, dy: number): void {
    this.#centre = { x: this.#centre.x + dx / this.#zoom, y: this.#centre.y + dy / this.#zoom };
    this.#apply();
  }

  #apply(): void {
    const svg = this.#svg;
    const [width, height] = [svg.clientWidth / this.#zoom, svg.clientHeight / this.#zoom];
    const { x, y } = this.#centre;
    svg.setAttribute('viewBox', `${x - width / 2} ${y - height / 2} ${width} ${height}`);
    svg.style.setProperty('--pixel', `${1 / this.#zoom}px`);
  }
}
