/** Nothing but multiply-adds, in ten chains that do not wait for each other: 80 operations a turn. */
import { madd, splat } from './lanes';

export function peak(first: i32, end: i32, scratch: usize, turns: i32): void {
  const x = splat(1e-9);
  let a = splat(1),
    b = splat(2),
    c = splat(3),
    d = splat(4),
    e = splat(5);
  let f = splat(6),
    g = splat(7),
    h = splat(8),
    i = splat(9),
    j = splat(10);
  for (let turn = first * turns; turn < end * turns; turn++) {
    a = madd(a, x, a);
    b = madd(b, x, b);
    c = madd(c, x, c);
    d = madd(d, x, d);
    e = madd(e, x, e);
    f = madd(f, x, f);
    g = madd(g, x, g);
    h = madd(h, x, h);
    i = madd(i, x, i);
    j = madd(j, x, j);
  }
  v128.store(scratch, madd(madd(a, b, c), madd(d, e, f), madd(g, h, f32x4.add(i, j))));
}
