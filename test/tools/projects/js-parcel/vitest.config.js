export default {
  test: {
    include: ['test/*.test.js'],
    includeTaskLocation: true,
    coverage: { include: ['src/*.js'], reporter: ['text-summary', 'json', 'lcovonly', 'cobertura', 'clover'] },
  },
};
