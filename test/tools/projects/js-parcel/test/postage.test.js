import { describe, expect, test } from 'vitest';
import { postage } from '../src/postage.js';
import { isHeavy, isLong } from '../src/size.js';

describe('postage', () => {
  test('of a letter', () => {
    expect(postage(20)).toBe(160);
  });

  test.skip('of a parcel', () => {
    expect(postage(900)).toBe(490);
  });

  test.todo('abroad');

  test('on the scales', () => {
    if (!process.env.PARCEL_SCALES) {
      console.log('AG-SKIP component=scales test=on the scales reason=no scales are connected');
      return;
    }
    expect(postage(501)).toBe(490);
  });
});

test('sizes', () => {
  expect([isHeavy(5000), isLong(10)]).toEqual([true, false]);
});
