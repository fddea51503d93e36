import { InputError } from '#shared/errors';

/** Every particle image is fitted into a square of this many pixels. */
export const IMAGE_SIZE = 64;
const HALF = IMAGE_SIZE / 2;

/** The built-in images are white, so that a preset's colours show as they are. */
const PAINTERS: Record<string, (pen: CanvasRenderingContext2D) => void> = {
  glow(pen) {
    const glow = pen.createRadialGradient(HALF, HALF, 0, HALF, HALF, HALF);
    glow.addColorStop(0.15, '#ffff');
    glow.addColorStop(0.45, '#fff6');
    glow.addColorStop(1, '#fff0');
    pen.fillStyle = glow;
    pen.fillRect(0, 0, IMAGE_SIZE, IMAGE_SIZE);
  },
  disc(pen) {
    pen.arc(HALF, HALF, HALF - 1, 0, 2 * Math.PI);
    pen.fill();
  },
  square(pen) {
    pen.fillRect(0, 0, IMAGE_SIZE, IMAGE_SIZE);
  },
  spark(pen) {
    pen.moveTo(HALF, 0);
    pen.quadraticCurveTo(HALF, HALF, IMAGE_SIZE, HALF);
    pen.quadraticCurveTo(HALF, HALF, HALF, IMAGE_SIZE);
    pen.quadraticCurveTo(HALF, HALF, 0, HALF);
    pen.quadraticCurveTo(HALF, HALF, HALF, 0);
    pen.fill();
  },
};

export function blankImage(): HTMLCanvasElement {
  return Object.assign(document.createElement('canvas'), { width: IMAGE_SIZE, height: IMAGE_SIZE });
}

/** Paints a built-in image at once, or the one at a URL as soon as it is decoded. */
export async function paintImage(canvas: HTMLCanvasElement, image: string): Promise<void> {
  // Kept off the GPU, where it would be lost together with the WebGL context.
  const pen = canvas.getContext('2d', { willReadFrequently: true });
  if (!pen) throw new Error('This browser has no 2D canvas.');
  pen.fillStyle = '#fff';
  const painter = PAINTERS[image];
  if (painter) return painter(pen);
  const picture = Object.assign(new Image(), { src: image });
  await picture.decode().catch(() => {
    throw new InputError('The particle image is not a picture that this browser can read.');
  });
  const fit = IMAGE_SIZE / Math.max(picture.width, picture.height);
  const width = picture.width * fit;
  const height = picture.height * fit;
  // Small pictures are pixel art, which should stay sharp.
  pen.imageSmoothingEnabled = fit < 1;
  pen.drawImage(picture, HALF - width / 2, HALF - height / 2, width, height);
}
