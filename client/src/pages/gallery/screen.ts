import { Container, isWebGLSupported, Ticker, type WebGLOptions, WebGLRenderer } from 'pixi.js';
import { BACKGROUND } from './scenes.ts';

export async function createRenderer(options: Partial<WebGLOptions>): Promise<WebGLRenderer> {
  if (!isWebGLSupported()) throw new Error('The effects need WebGL, which this browser lacks.');
  const renderer = new WebGLRenderer();
  await renderer.init({ autoDensity: true, resolution: devicePixelRatio, ...options });
  return renderer;
}

/** A canvas that fills an element, and is drawn only while it is in sight and has changes. */
export class Screen {
  readonly renderer: WebGLRenderer;
  readonly stage = new Container();
  /** Prepares a frame, and says whether another is wanted after it. */
  onFrame: (seconds: number) => boolean = () => false;
  readonly #ticker = new Ticker();
  #inSight = true;

  static async open(element: HTMLElement): Promise<Screen> {
    return new Screen(element, await createRenderer({ background: BACKGROUND }));
  }

  private constructor(element: HTMLElement, renderer: WebGLRenderer) {
    this.renderer = renderer;
    element.append(renderer.canvas);
    const fit = () => {
      renderer.resize(element.clientWidth, element.clientHeight, devicePixelRatio);
      this.wake();
    };
    fit();
    new ResizeObserver(fit).observe(element);
    new IntersectionObserver((changes) => {
      this.#inSight = changes.at(-1)?.isIntersecting ?? true;
      this.wake();
    }).observe(element);
    renderer.canvas.addEventListener('webglcontextrestored', () => this.wake());
    this.#ticker.add(({ deltaMS }) => {
      const more = this.onFrame(deltaMS / 1000);
      renderer.render(this.stage);
      if (!more || !this.#inSight) this.#ticker.stop();
    });
  }

  /** Asks for a frame. */
  wake(): void {
    this.#ticker.start();
  }
}
