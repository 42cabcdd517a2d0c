declare function logged(level: string): MethodDecorator;

export const label = (n: number, tag: typeof String.raw) => `total:
  ${n + 1} and ${
    n - 1
  }
${n > 2 ? tag`many` : `é😀${n * 2}`}`;

export class Meter extends Array<number> {
  private open = true;

  @logged('debug')
  public async read(
    scale: number,
  ): Promise<number> {
    /* a comment
       that ends here */ this.open ||= scale === 0;
    return this.length * scale;
  }
}
