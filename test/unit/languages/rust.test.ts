import { describe, expect, it } from 'vitest';
import { checkConstructs, functionNames, outlineOf } from './support';

describe('the Rust scan', () => {
  it.each<[string, ...string[]]>([
    ['#[test]\n#[ignore]\nfn a() {}', 'ignore #[ignore] | a'],
    ['mod m { #[ignore = "why"]\n// note\n#[tokio::test] async fn a() {} }', 'ignore #[ignore = "why"] | m > a | why'],
    ['#[test] #[ignore = r#"a "b""#] fn a() {}', 'ignore #[ignore = r#"a "b""#] | a | a "b"'],
    ['#[test] #[cfg_attr(miri, ignore)] fn a() {}', 'ignore? #[cfg_attr(miri, ignore)] | a'],
    [
      '#[test] #[cfg_attr(not(feature = "db"), ignore = "why")] fn a() {}',
      'ignore? #[cfg_attr(not(feature = "db"), ignore = "why")] | a | why',
    ],
    ['proptest! { #[test] fn a(n in 0..9) {} #[test] #[ignore] fn b(n in 0..9) {} }', 'ignore #[ignore] | b'],
    [
      '#[test] fn a() { if x { eprintln!("skipping: no db"); return; } }',
      'print-skip? eprintln!("skipping: no db") | a | skipping: no db',
    ],
    [
      '#[test] fn a() { let Ok(u) = v else { println!("SKIP {n}"); return }; }',
      'print-skip? println!("SKIP {n}") | a | SKIP {n}',
    ],
    ['#[test] fn a() { println!("Skipping"); }', 'print-skip println!("Skipping") | a | Skipping'],
    [
      '#[cfg(test)] mod t { fn db() { eprintln!("no db, skipping"); } }',
      'print-skip? eprintln!("no db, skipping") | db | no db, skipping',
    ],
  ])('finds %s', (source, ...expected) => checkConstructs('src/lib.rs', source, expected));

  it.each([
    '// #[ignore]\n/* /* */ #[ignore] */ #[test] fn a() { let s = "#[ignore]"; v.iter().skip(1); }',
    '#[test] #[cfg_attr(feature = "a,ignore)", should_panic)] fn a() {}',
    '#[derive(Clone)] struct S { #[serde(skip)] #[educe(Debug(ignore))] a: u8 }',
    'fn sync() { eprintln!("skipping {}", file); }',
    '#[test] fn a() { assert_eq!(log(), "skipping"); println!("{} rows", skipped); }',
    '/// ```ignore\n/// a();\n/// ```\nfn a() {}',
  ])('finds nothing in %s', (source) => checkConstructs('src/lib.rs', source, []));

  it('knows a helper that prints a marker', async () => {
    const source = 'pub fn need(c: &str) { eprintln!("CI-SKIP component={c} test={t} reason={r}"); }';
    expect((await outlineOf('src/lib.rs', source)).printsMarker).toBe(true);
  });

  it('lists functions with their type', async () => {
    const source = 'fn a() { fn b() {} } impl<T> Tr for &db::Store<T> { fn get() {} } trait Tr { fn d() {} fn e(); }';
    expect(await functionNames('a.rs', source)).toEqual(['a', 'b', 'Store.get', 'Tr.d']);
  });
});
