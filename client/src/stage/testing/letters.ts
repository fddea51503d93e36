/** Lets a test read pixels as text. A small letter is half as bright. */
export const LETTERS = {
  '255,0,0': 'R',
  '128,0,0': 'r',
  '0,255,0': 'G',
  '0,0,255': 'B',
  '255,255,0': 'Y',
  '0,255,255': 'C',
  '255,0,255': 'M',
  '255,255,255': 'W',
  '0,0,0': '.',
};
