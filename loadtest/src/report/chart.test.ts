import { chart } from './chart.ts';

test('every text in a chart stays text', () => {
  const text = '"><script>';
  const faults = [{ name: text, target: text, atMs: 0, endMs: 500 }];
  const html = chart({ timeline: [{ atMs: 1000 }], faults }, text, [{ name: text, of: () => 1 }]);
  expect(html).not.toContain('<script');
  expect(html.split('&#34;&#62;&#60;script&#62;')).toHaveLength(7);
});
