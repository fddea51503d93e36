import { RecentlyUsed } from './recently-used.ts';

test('beyond its limit, it forgets what was unused for longest', () => {
  const recent = new RecentlyUsed(2);
  recent.set('a', 1);
  recent.set('b', 2);
  recent.get('a');
  recent.set('c', 3);
  expect(['a', 'b', 'c'].map((key) => recent.get(key))).toEqual([1, undefined, 3]);
});
