import type { StatementRules } from '../statements';

const declaration =
  /^(?:import (?![(.])|export (?:type )?[*{]|(?:export )?(?:default )?(?:declare \w|interface \S+ [{<e]|type \S+ [=<])|(['"])use \w+\1)/;

export const scriptStatements: StatementRules = {
  ending: 'operators',
  runs: (code, within) => ![code, ...within].some((own) => declaration.test(own)),
};
