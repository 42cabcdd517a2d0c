import { describe, expect, it } from 'vitest';
import { constructTestId } from '../../../server/src/languages/titles';
import type { PlacedTest } from '../../../server/src/locate/tests';
import { syntax } from '../languages/support';
import { placeFixture, readFixture } from './tests-support';

const places: Record<string, string[]> = {
  'shop/reports/junit.xml': [
    'test/cart.test.ts::cart > caps a line at twenty @27 it.todo [it.todo]',
    'test/cart.test.ts::cart > refuses a quantity of zero @24 it.skip [it.skip]',
    'test/discount.test.ts::discount > handles expiry on day 50 @20 it.skip.each [it.skip.each]',
    'test/discount.test.ts::discount > handles expiry on day 51 @20 it.skip.each [it.skip.each]',
    'test/shipping.test.ts::shipping > asks the carrier for a quote @14 it.skipIf [it.skipIf]',
    "test/shipping.test.ts::shipping > prints a label @18 ctx.skip('no label printer on this machine') [ctx.skip]",
    "test/shipping.test.ts::tracking > labels a parcel @23 'labels a parcel' [describe.skip]",
  ],
  'go-queue/go-test.json': [
    'disk/store_test.go::TestDrain @33 t.Skip("same test name as in package memory") [t.Skip]',
    'disk/store_test.go::TestSaveOnNFS @25 gate.Env(t, "QUEUE_NFS_DIR") [internal/gate/gate.go t.Skipf]',
    'disk/store_test.go::TestSaveOnTape @28 TestSaveOnTape [internal/gate/gate.go t.Skipf]',
    'memory/store_test.go::TestDrain @20 t.Skip("drain order is not settled") [t.Skip]',
    'memory/store_test.go::TestLimits > a > b_split @40 t.Skip("first line\\nsecond line") [t.Skip]',
    'memory/store_test.go::TestLimits > same_name @40 t.Skip("first line\\nsecond line") [t.Skip]',
    'memory/store_test.go::TestLimits > same_name#01 @40 t.Skip("first line\\nsecond line") [t.Skip]',
    'memory/store_test.go::TestLimits > very_large_queue @36 t.Skip("too slow for a laptop") [t.Skip]',
    'memory/store_test.go::TestNoReason @50 t.Skip() [t.Skip]',
    'memory/store_test.go::TestOnPlan9 @25 t.Skipf("needs plan9, have %s", runtime.GOOS) [t.Skipf]',
    'memory/store_test.go::TestSilent @46 t.SkipNow() [t.SkipNow]',
  ],
  'py-meter/junit.xml': [
    'tests/test_core.py::OldStyle > test_called @97 self.skipTest("unittest call") [self.skipTest]',
    'tests/test_core.py::OldStyle > test_decorated @92 unittest.skip("unittest decorator") [unittest.skip]',
    'tests/test_core.py::TestNight > TestHoliday > test_night @82 pytest.skip("no holiday calendar") [pytest.skip]',
    'tests/test_core.py::TestNight > test_night @76 pytest.mark.skip(reason="night tariff not signed") [pytest.mark.skip]',
    'tests/test_core.py::TestRefund > test_over @87 def test_over(self): [pytest.mark.skip]',
    'tests/test_core.py::test_cost[1000000000] @55 pytest.mark.skip(reason="too large") [pytest.mark.skip, pytest.mark.skip]',
    'tests/test_core.py::test_cost[a.b::c [x]] @56 pytest.mark.skip(reason="odd id") [pytest.mark.skip, pytest.mark.skip]',
    'tests/test_core.py::test_empty_parameters[NOTSET] @63 pytest.mark.parametrize("units", []) [pytest.mark.parametrize]',
    'tests/test_core.py::test_inline @38 pytest.skip("decided at run time") [pytest.skip]',
    'tests/test_core.py::test_no_reason @22 pytest.mark.skip [pytest.mark.skip]',
    'tests/test_core.py::test_rollover @17 pytest.mark.skip(reason="rollover rule is undecided") [pytest.mark.skip]',
    'tests/test_core.py::test_serial @28 pytest.mark.skipif( [pytest.mark.skipif]',
    'tests/test_core.py::test_stored @68 def test_stored(database): [tests/conftest.py pytest.skip]',
    'tests/test_modbus.py::test_read @6 def test_read(): [pytest.mark.skip]',
    'tests/test_plot.py @3 pytest.importorskip("meter_plotter") [pytest.importorskip]',
  ],
  'rust-vault/cargo-test.log': [
    'crates/store/src/lib.rs::tests > slow @26 #[ignore = "measurement"] [#[ignore]]',
    'crates/store/tests/backend.rs::on_postgres @11 #[ignore = "VAULT_PG_URL is not set"] [#[ignore]]',
    'crates/store/tests/backend.rs::on_registry @17 #[cfg_attr(not(windows), ignore = "Windows only")] [#[cfg_attr(…, ignore)]]',
    'crates/vault-core/src/lib.rs::scramble (doctest) @7 /// ```ignore []',
    'crates/vault-core/src/lib.rs::tests > slow @51 #[ignore] [#[ignore]]',
    'crates/vault-core/src/pin.rs::tests > from_keypad @16 #[ignore = "needs a keypad, and a person"] [#[ignore]]',
  ],
  'js-router/jest-results.json': [
    "__tests__/focus.test.js::left out by only @3 'left out by only' [test.only]",
    '__tests__/parked.test.js::every test here is skipped @1 test.skip [test.skip]',
    '__tests__/router.test.js::Router > clears routes @20 xit [xit]',
    '__tests__/router.test.js::Router > decodes a @18 test.skip.each [test.skip.each]',
    '__tests__/router.test.js::Router > decodes b @18 test.skip.each [test.skip.each]',
    "__tests__/router.test.js::Router > nested mounts > strips the prefix @15 'strips the prefix' [describe.skip]",
    '__tests__/router.test.js::Router > supports wildcards @12 test.todo [test.todo]',
    '__tests__/router.test.js::Router > uses the fallback @10 test.skip [test.skip]',
    '__tests__/router.test.js::talks to a server @28 live [live]',
  ],
  'js-router/node-results/v20.20.2/junit.xml': [
    "test/match.test.js::decided late @14 t.skip('ROUTER_URL is not set') [t.skip]",
    'test/match.test.js::failing todo @19 todo: true [{ todo }]',
    'test/match.test.js::no reason @11 test.skip [test.skip]',
    "test/match.test.js::trailing slash @9 skip: 'rule #4 is undecided' [{ skip }]",
    'test/match.test.js::unicode > percent # escapes @24 it.skip [it.skip]',
    'test/match.test.js::whole suite @27 describe.skip [describe.skip]',
    "test/match.test.js::wildcards @17 todo: 'next release' [{ todo }]",
  ],
  'js-router/reference/mocha-xunit.xml': [
    'spec/match.spec.js::match > has no body yet @7 it [it without a body]',
    'spec/match.spec.js::match > ignores case @6 it.skip [it.skip]',
    'spec/match.spec.js::match > skips itself @9 this.skip() [this.skip]',
  ],
  'playwright/results.json': [
    'e2e/login.spec.js::login > remember me @6 test.fixme [test.fixme]',
    "e2e/login.spec.js::login > with sso @4 test.skip(true, 'no identity provider') [test.skip]",
  ],
  'go-basket/junit.xml': [
    'features/basket.feature::Basket > Bulk orders #1 @16 Scenario Outline: Bulk orders []',
    'features/basket.feature::Basket > Bulk orders #2 @16 Scenario Outline: Bulk orders []',
    'features/basket.feature::Basket > Gift wrapping @12 Scenario: Gift wrapping []',
    'features/basket.feature::Basket > Paying by voucher @8 Scenario: Paying by voucher []',
  ],
  'go-stock/go-test.json': [
    'shelf/shelf_test.go::TestIsLow > fresh_goods @21 t.Skip("shelf life is not modelled") [t.Skip]',
    'shelf/shelf_test.go::TestWriteOff @33 t.Skipf("AG-SKIP component=postgres test=%s reason=STOCK_DB is not set", t.Name()) [t.Skipf]',
  ],
  'java-tolls/target/surefire-reports/TEST-com.example.tolls.TollTest.xml': [
    'src/test/java/com/example/tolls/TollTest.java::TollTest > Passes > expired @46 @Disabled [@Disabled]',
    'src/test/java/com/example/tolls/TollTest.java::TollTest > axles[2] @34 assumeTrue(axles < 9) [assumeTrue]',
    'src/test/java/com/example/tolls/TollTest.java::TollTest > camera @27 assumeTrue(System.getenv("TOLLS_CAMERA") != null, "no camera is connected") [assumeTrue]',
    'src/test/java/com/example/tolls/TollTest.java::TollTest > night @20 @Disabled("night rates are not agreed") [@Disabled]',
  ],
  'js-parcel/reports/cucumber.xml': [
    'features/basket.feature::Basket > Bulk orders - #1.1 @16 Scenario Outline: Bulk orders []',
    'features/basket.feature::Basket > Bulk orders - #1.2 @16 Scenario Outline: Bulk orders []',
    'features/basket.feature::Basket > Gift wrapping @12 Scenario: Gift wrapping []',
    'features/basket.feature::Basket > Paying by voucher @8 Scenario: Paying by voucher []',
  ],
  'rust-tariff/cargo-test.log': [
    'src/lib.rs::fare (doctest 2) @15 /// ```ignore []',
    'src/lib.rs::tests > long_ride @58 #[ignore = "the cap is not agreed, yet"] [#[ignore]]',
    'tests/gate.rs::opens_the_gate @9 println!("AG-SKIP component=gate test=opens_the_gate reason=no gate is connected") [println!]',
    'tests/gate.rs::weekend @16 #[ignore] [#[ignore]]',
  ],
};

const split = (path: string) => [path.slice(0, path.indexOf('/')), path.slice(path.indexOf('/') + 1)] as const;

describe('reports that real runners wrote', () => {
  it.each(Object.entries(places))('places each skip of %s', async (report, expected) => {
    expect((await placeFixture(...split(report))).described).toEqual(expected);
  });

  it.each([
    ['go-queue/reference/go-test-fullpath.json', 'go-queue/go-test.json'],
    ['go-stock/junit.xml', 'go-stock/go-test.json'],
    ['py-meter/reference/junit-xunit1.xml', 'py-meter/junit.xml'],
    ['rust-vault/reference/cargo-test-stdout.txt', 'rust-vault/cargo-test.log'],
    ['js-router/node-results/v26.10.0/junit.xml', 'js-router/node-results/v20.20.2/junit.xml'],
    ['playwright/junit.xml', 'playwright/results.json'],
  ])('gives the skips of %s the ids and places of %s', async (report, other) => {
    expect((await placeFixture(...split(report))).described).toEqual(places[other]);
  });

  it.each(['junit.xml', 'reference/jest-junit-with-file.xml'])(
    "agrees with jest's JSON on %s, which hides a todo",
    async (report) => {
      const withoutTodo = places['js-router/jest-results.json'].filter((place) => !place.includes('todo'));
      expect((await placeFixture('js-router', report)).described).toEqual(withoutTodo);
    },
  );

  it.each([
    ['shop/reports/junit.xml', '', 7],
    ['go-queue/go-test.json', '', 11],
    ['py-meter/junit.xml', '', 15],
    ['rust-vault/cargo-test.log', '', 6],
    ['js-router/jest-results.json', '__tests__/', 9],
  ])('leaves no construct of %s unaccounted for', async (report, folder, count) => {
    const { files, places: placed } = await placeFixture(...split(report));
    const accounted = (placed as PlacedTest[]).flatMap(({ constructs }) =>
      constructs.map(({ construct }) => construct),
    );
    const left = [];
    for (const file of files.all().filter((path) => path.startsWith(folder))) {
      const outline = await syntax.outline(file, files.text(file));
      left.push(
        ...outline.constructs
          .filter((found) => !accounted.includes(found))
          .map((found) => constructTestId(file, outline, found)),
      );
    }
    expect(left).toEqual([]);
    expect(new Set((placed as PlacedTest[]).map(({ test }) => test)).size).toBe(count);
  });

  it.each([
    ['shop/reports/junit.xml', 'cart > adds up', 'test/cart.test.ts'],
    ['js-router/junit.xml', ' focused', '__tests__/focus.test.js'],
    ['go-queue/go-test.json', 'TestLimits/one_item_fits', 'memory/store_test.go'],
    ['py-meter/junit.xml', 'test_cost[1]', 'tests/test_core.py'],
    ['rust-vault/reference/nextest-junit.xml', 'put_then_get', 'crates/store/tests/backend.rs'],
  ])('finds a file for every test of %s', async (report, name, file) => {
    const { tests, locator } = await readFixture(...split(report));
    const found = await Promise.all(tests.map((test) => locator.fileOf(test)));
    expect(found).not.toContain(null);
    expect(found[tests.findIndex((test) => test.name === name)]).toBe(file);
  });
});
