export interface Row {
  name: string;
  age: number;
}
