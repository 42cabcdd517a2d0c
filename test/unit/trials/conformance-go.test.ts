import { commonEdits, conforms } from '../../support/conformance';

const source = `package main

func over(a, b int) bool { return a > b }

func twice(n int) int { return n * 2 }

var four = twice(2)

func wait(n int) {
	for n == 7 {
	}
}

func main() {}
`;
const more = `
const limit = 3 + 4

func flaky(n int) int { return n + 40 }

func spoil(n int, write func(string)) {
	if n == 9 {
		write("spoilt")
	}
}
`;
const check = (name: string, fails: string) =>
  `\nfunc Test${name}(t *testing.T) {\n\tif ${fails} {\n\t\tt.Fail()\n\t}\n}\n`;

conforms({
  name: 'Go',
  programs: ['go', 'gremlins'],
  file: 'cmd/shop/main.go',
  source,
  files: {
    'go.mod': 'module example.test/shop\n\ngo 1.21\n',
    'cmd/shop/main_test.go': `package main\n\nimport "testing"\n${check('Over', 'over(1, 1) || !over(2, 1)')}${check('Twice', 'twice(2) != four')}${check('Wait', 'wait(1); false')}`,
  },
  awkward: (marker) => ({
    source: source + more,
    files: {
      'cmd/shop/more_test.go': `package main\n\nimport "os"\nimport "testing"\n${check('Limit', 'limit != 7')}${check(
        'Flaky',
        `flaky(1) != 41 && os.Mkdir(${marker}, 0o700) == nil`,
      )}${check('Spoil', '_, err := os.Stat("spoilt"); err == nil || func() bool { spoil(1, func(f string) { os.Mkdir(f, 0o700) }); return false }()')}`,
    },
  }),
  expected: [...commonEdits, ['3 + 4', '3 - 4', 'killed'], ['a > b', 'a > "b"', 'invalid']],
});
