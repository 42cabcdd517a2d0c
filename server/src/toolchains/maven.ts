import type { Toolchain } from './toolchain';

export const maven: Toolchain = {
  name: 'Maven',
  manifests: ['pom.xml'],
  coversNested: true,
  buildTree: {
    name: 'target',
    reports: ['site/jacoco', 'site/jacoco-aggregate', 'pit-reports', 'surefire-reports', 'failsafe-reports'],
  },
  commands: () => ({
    coverage: 'mvn org.jacoco:jacoco-maven-plugin:prepare-agent test org.jacoco:jacoco-maven-plugin:report',
    mutation: 'mvn test-compile org.pitest:pitest-maven:mutationCoverage -DoutputFormats=XML',
    tests: 'mvn test',
  }),
};
