// Bells and thuds, made from oscillators.
import type { Play } from 'waygate/pixi';

/** Notes are semitones above the A below middle C, played `gap` seconds apart. */
export interface Sound {
  notes: number[];
  gap: number;
  seconds: number;
  wave: OscillatorType;
  gain: number;
  /** The share of its pitch that a note ends on. */
  slide: number;
}

export function bells(gap: number, ...notes: number[]): Sound {
  return { notes, gap, seconds: 1.4, wave: 'sine', gain: 0.07, slide: 1 };
}

export function thud(seconds: number, ...notes: number[]): Sound {
  return { notes, gap: 0.05, seconds, wave: 'triangle', gain: 0.22, slide: 0.35 };
}

export function sound(
  audio: Play['audio'],
  { notes, gap, seconds, wave, gain, slide }: Sound,
): void {
  const bus = audio.bus('actors');
  if (bus?.context.state !== 'running') return;
  const { context } = bus;
  notes.forEach((note, i) => {
    const [start, pitch] = [context.currentTime + i * gap, 220 * 2 ** (note / 12)];
    const oscillator = new OscillatorNode(context, { type: wave });
    const envelope = new GainNode(context, { gain: 0 });
    oscillator.frequency
      .setValueAtTime(pitch, start)
      .exponentialRampToValueAtTime(pitch * slide, start + seconds);
    envelope.gain
      .setValueAtTime(0, start)
      .linearRampToValueAtTime(gain, start + 0.008)
      .exponentialRampToValueAtTime(0.0001, start + seconds);
    oscillator.connect(envelope).connect(bus);
    oscillator.onended = () => envelope.disconnect();
    oscillator.start(start);
    oscillator.stop(start + seconds);
  });
}
